import { definePromise, missingRole } from './promise.ts';

/**
 * The records are compared in `datasheet/figures/compute/held-out.ts`, since that check reads a private file and writes to the lock.
 * `datasheet/check/private-files.ts` keeps the private files out of git.
 */
export const heldOutPromise = definePromise({
  setting: 'path',
  description: 'A private corpus file that shares no project or fingerprint with the public one.',
  findings: {
    'held-out-overlap': {
      severity: 'error',
      meaning: 'A public record shares a project or a fingerprint with the held-out file.',
    },
    'held-out-published': {
      severity: 'error',
      meaning: 'git tracks a private file, or `mine.projects` gives away a held-out project.',
    },
    'held-out-unchecked': {
      severity: 'warning',
      meaning: 'Some records have not been compared with the held-out file.',
    },
  },
  whatIsMissing: (_, corpus) => missingRole(corpus, 'project', 'fingerprint'),
  async checkDataset(_, { mine: { projects = [], heldOut }, placeOf, isHeldOut }) {
    // Whoever has the list of projects to mine can tell which are held out: those that have no public record.
    if (typeof projects === 'string' || !projects.some((project) => heldOut > 0 || isHeldOut(project))) return [];
    const message =
      'The list in `mine.projects` gives away the held-out projects. Move it to a file that git ignores, and write `projects: projects.txt`.';
    return [{ code: 'held-out-published', message, place: placeOf() }];
  },
  // The file's path is private too, so it is kept from the template.
  forTemplate: (file, { isKept, unchecked, compared }) => (file && isKept ? { unchecked, compared } : null),
});
