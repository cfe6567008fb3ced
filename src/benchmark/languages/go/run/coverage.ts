// Turns Go's cover profiles, which count blocks of statements, into lines.

import type { CoveredPlace } from '../../../run/environment.ts';
import type { TextFile } from '../../../run/source-reader.ts';

const BLOCK = /^(.+):(\d+)\.(\d+),(\d+)\.(\d+) (\d+) (\d+)$/gm;

/** `files` has the measured files by the names that a profile gives them. A line has run if any code on it has. */
export function coveredLines(profiles: string, files: Map<string, TextFile>): CoveredPlace[] {
  const places = new Map<string, CoveredPlace>();
  const linesOf = new Map([...files].map(([name, { text }]) => [name, text.split('\n')]));
  for (const [, name = '', ...numbers] of profiles.matchAll(BLOCK)) {
    const [first = 0, firstColumn = 0, last = 0, lastColumn = 0, statements, count = 0] = numbers.map(Number);
    const file = files.get(name)?.path;
    if (file === undefined || statements === 0) continue;
    for (let line = first; line <= last; line++) {
      // Columns count bytes, from 1.
      const bytes = Buffer.from(linesOf.get(name)?.[line - 1] ?? '');
      const part = String(
        bytes.subarray(line === first ? firstColumn - 1 : 0, line === last ? lastColumn - 1 : undefined),
      );
      if (/^[\s{}(),]*(\/\/.*)?$/s.test(part)) continue;
      const key = `${file}:${line}`;
      places.set(key, { file, line, hasRun: count > 0 || Boolean(places.get(key)?.hasRun) });
    }
  }
  return [...places.values()];
}
