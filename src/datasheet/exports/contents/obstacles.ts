import type { DescribedFile } from './describe-files.ts';

export const LONE_SURROGATE = 'has half of a surrogate pair, such as \\ud800, which is not a character. Delete that';
export const HUGE_INTEGER = 'it has an integer that does not fit in 64 bits with a sign. Store that as text';

/** Returns what stops both mlcroissant and `load_dataset` from reading a file, followed by the fix. */
export function sharedObstacle({ contents }: DescribedFile): string | undefined {
  if (contents?.loneSurrogateIn === 'text') return `a text ${LONE_SURROGATE}`;
  if (contents?.table?.hasExtraRows)
    return 'a repeated header or a row of empty cells would be taken for a record. Delete those rows';
  return undefined;
}
