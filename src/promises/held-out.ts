import { type DatasetAccess, definePromise, missingRole, type Violation } from './promise.ts';

/** The records are compared in `measure/held-out.ts`, since that check reads a private file and writes to the lock. */
export const heldOutPromise = definePromise({
  setting: 'path',
  description: 'A private corpus file that shares no project or fingerprint with the public one.',
  codes: { 'held-out-overlap': 'error', 'held-out-published': 'warning', 'held-out-unchecked': 'warning' },
  whatIsMissing: (_, corpus) => missingRole(corpus, 'project', 'fingerprint'),
  async checkDataset(file, dataset) {
    const violations = await checkUnpublished('The held-out file', file, dataset);
    return [...violations, ...(await checkProjectList(dataset))];
  },
  // The file's path is private too, so it is kept from the template.
  forTemplate: (file, { isKept, unchecked, compared }) => (file && isKept ? { unchecked, compared } : null),
});

type Published = Violation<'held-out-published'>;

/** A private file is expected on the disk. It is a problem only in git's index, from where it would be published. */
async function checkUnpublished(label: string, file: string | false, { source }: DatasetAccess): Promise<Published[]> {
  if (file === false || source.pathOnDisk || !(await source.open(file))) return [];
  const message = `${label} is in ${source.name}, and would be published. Run \`git rm --cached\` on it, and ignore it.`;
  return [{ code: 'held-out-published', message, place: { file } }];
}

/** Whoever has the list of projects to mine can tell which are held out: those that have no public record. */
async function checkProjectList(dataset: DatasetAccess): Promise<Published[]> {
  const { projects = [], heldOut } = dataset.mine;
  if (heldOut === 0 || projects.length === 0) return [];
  if (typeof projects === 'string') return checkUnpublished('The list of projects to mine', projects, dataset);
  const message =
    'The list in `mine.projects` gives away the held-out projects. Move it to a file that git ignores, and write `projects: projects.txt`.';
  return [{ code: 'held-out-published', message, place: dataset.placeOf() }];
}
