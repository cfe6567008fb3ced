// Which Nodes a project allows, and which one its authors would have had on a day.

import { intersects, satisfies, validRange } from 'semver';
import type { Project } from './project.ts';
import type { NodeInterpreter } from './types.ts';

export interface NodeRequirement {
  /** The range of `engines`. */
  range: string;
  /** The major version that the project develops on, if it names one. */
  pinned?: number;
}

/** The scripts that run in the sandbox need this major version. */
const OLDEST = 10;
/** A major version gets long-term support at the end of October. */
const LTS_FROM = '10-28';

export function majorOf({ version }: Pick<NodeInterpreter, 'version'>): number {
  return Number.parseInt(version, 10);
}

/** Of several projects in a tree, the innermost that has a say decides. */
export function nodeRequirement(projects: Project[]): NodeRequirement {
  const pins = projects
    .toReversed()
    .flatMap(({ root, files }) => [
      files.get('.nvmrc'),
      files.get('.node-version'),
      /^node(?:js)?\s+(\S+)/m.exec(files.get('.tool-versions') ?? '')?.[1],
      root.volta.node,
    ]);
  const range = projects.map(({ root }) => root.engines.node).findLast((range) => range && validRange(range));
  const pinned = pins.map(pinnedMajor).find((major) => major !== undefined);
  return { range: range ?? '*', pinned: pinned === undefined ? undefined : Math.max(pinned, OLDEST) };
}

/** Whether `engines` allows a Node. */
export function isInRange(node: Pick<NodeInterpreter, 'version'>, { range }: NodeRequirement): boolean {
  return majorOf(node) >= OLDEST && satisfies(node.version, range, { includePrerelease: true });
}

/** The pinned major version, or else the allowed one that is nearest to the day's newest with long-term support. */
export function majorOfDay({ range, pinned }: NodeRequirement, day: string): number {
  const year = Number(day.slice(0, 4)) - (day.slice(5) < LTS_FROM ? 1 : 0);
  // There were two major versions a year until 26, and there is one from then on.
  const supported = Math.max(Math.min(2 * (year - 2013), year - 2000), OLDEST);
  const distances = Array.from({ length: 20 }, (_, index) => index + 1);
  const nearest = [supported, ...distances.flatMap((distance) => [supported - distance, supported + distance])];
  return pinned ?? nearest.find((major) => major >= OLDEST && intersects(`${major}.x`, range)) ?? supported;
}

/** Reads `v18.1`, `18` or `lts/hydrogen`. The names go by the alphabet, from Argon for 4. `lts/*` pins nothing. */
function pinnedMajor(text = ''): number | undefined {
  const [, number, letter] = /^\s*(?:v?(\d+)|lts\/([a-z]))/im.exec(text) ?? [];
  if (letter) return 4 + 2 * (Number.parseInt(letter, 36) - 10);
  return number === undefined ? undefined : Number(number);
}
