import { definePromise, missingRole } from './promise.ts';

/** The records are compared in `measure/held-out.ts`, since that check reads a private file and writes to the lock. */
export const heldOutPromise = definePromise({
  setting: 'path',
  description: 'A private corpus file that shares no project or fingerprint with the public one.',
  codes: { 'held-out-overlap': 'error', 'held-out-published': 'warning', 'held-out-unchecked': 'warning' },
  whatIsMissing: (_, corpus) => missingRole(corpus, 'project', 'fingerprint'),
  async checkDataset(file, { source }) {
    // The private file is expected on the disk. It is a problem only in git's index, from where it would be published.
    if (file === false || source.pathOnDisk || !(await source.open(file))) return [];
    const message = `The held-out file is in ${source.name}, and would be published. Run \`git rm --cached\` on it, and ignore it.`;
    return [{ code: 'held-out-published', message, place: { file } }];
  },
  // The file's path is private too, so it is kept from the template.
  forTemplate: (file, { isKept, unchecked, compared }) => (file && isKept ? { unchecked, compared } : null),
});
