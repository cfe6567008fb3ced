import { definePromise, missingRole } from './promise.ts';

/**
 * The records are compared in `datasheet/figures/compute/held-out.ts`, since that check reads a private file and writes to the lock.
 * `datasheet/check/private-files.ts` keeps the private files out of git.
 */
export const heldOutPromise = definePromise({
  setting: 'path',
  description: 'A private corpus file that shares no project or fingerprint with the public one.',
  codes: { 'held-out-overlap': 'error', 'held-out-published': 'error', 'held-out-unchecked': 'warning' },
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
