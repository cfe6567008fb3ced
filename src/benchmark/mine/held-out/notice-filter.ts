import type { Project } from '../project-list.ts';

const HIDDEN = 'A notice is hidden, since it may name a held-out project.';

/** Returns a function that hides a notice if it has a held-out project's name. A notice may quote a server or a tool. */
export function noticeFilter(heldOut: Project[]): (notice: string) => string {
  const names = heldOut.map(({ name }) => name.replace(/.*\//, '').toLowerCase());
  return (notice) => (names.some((name) => notice.toLowerCase().includes(name)) ? HIDDEN : notice);
}
