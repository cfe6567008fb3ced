import type { Source } from '../../../dataset/git/source.ts';
import { decodeLeniently } from '../../../dataset/text/decode.ts';
import { isWithin } from '../../../dataset/text/paths.ts';
import { writtenLicenseFiles } from './ownership.ts';
import type { Plan } from './plan.ts';

/** A file that a build would create (`missing`), rewrite (`changed`) or delete (`stray`). */
export type FileDifference =
  | { kind: 'missing'; path: string; content: string | Uint8Array }
  | { kind: 'changed'; path: string; content: string | Uint8Array; found: Uint8Array }
  | { kind: 'stray'; path: string };

/**
 * Lists how the files in `source` differ from the plan: first the files to delete, then those to write, in the plan's
 * order.
 */
export async function comparePlan(plan: Plan, source: Source): Promise<FileDifference[]> {
  const links: string[] = [];
  const strays: string[] = [];
  for (const folder of plan.folders) {
    const listed = await source.list(folder);
    // A symbolic link where the plan needs a file or a folder is deleted, because it could lead out of the folder.
    const isInTheWay = (link: string): boolean => [...plan.files.keys()].some((path) => isWithin(path, link));
    links.push(...listed.filter(({ path, isLink }) => isLink && isInTheWay(path)).map(({ path }) => path));
    const unplanned = listed.filter(({ path, isLink }) => !isLink && !plan.files.has(path)).map(({ path }) => path);
    strays.push(...(await writtenLicenseFiles(source, folder, unplanned)));
  }

  const files = await Promise.all(
    Array.from(plan.files, async ([path, content]): Promise<FileDifference[]> => {
      const found = links.some((link) => isWithin(path, link)) ? undefined : await source.read(path);
      if (!found) return [{ kind: 'missing', path, content }];
      const isSame =
        typeof content === 'string' ? decodeLeniently(found) === content : Buffer.compare(found, content) === 0;
      return isSame ? [] : [{ kind: 'changed', path, content, found }];
    }),
  );
  return [
    ...[...new Set([...strays, ...links, ...plan.switchedOff])].map(
      (path): FileDifference => ({ kind: 'stray', path }),
    ),
    ...files.flat(),
  ].filter(({ path }) => !plan.notCompared.some((other) => isWithin(path, other)));
}
