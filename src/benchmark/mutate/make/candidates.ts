import { createTwoFilesPatch, diffLines, FILE_HEADERS_ONLY } from 'diff';
import type { Mutant } from '../../../dataset/records/evidence.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { MutationRules } from '../../run/mutation-rules.ts';
import type { BeforeAndAfter } from '../../run/source-reader.ts';
import { applyEdits, type Edit, overlap } from './edits.ts';
import { partsOfFix } from './parts.ts';
import { smallChanges } from './small-changes.ts';
import { type Range, SourceFile } from './source-file.ts';

export interface FixedFile extends BeforeAndAfter<string> {
  path: string;
  /** The file with only the record's own code. Whatever else `after` changes is not mutated. */
  own?: string;
}

/** A mutant that may not compile. Its diff is made only if it is chosen, since a large fix has thousands. */
export interface Candidate extends Pick<Mutant, 'kind'> {
  diff(): string;
}

/** Lists the mutants of one file of a fix: the undone parts, then the small changes. No two are the same. */
export function candidatesIn({ path, before, after, own = after }: FixedFile, rules: MutationRules): Candidate[] {
  const versions = { before: new SourceFile(before, path, rules), after: new SourceFile(after, path, rules) };
  const [written, foreign] = [differingLines(before, after), differingLines(own, after)];
  const isOwn = ({ from, to }: Range): boolean =>
    !foreign.some((lines) => (from === to ? lines.from <= from && from <= lines.to : overlap(lines, { from, to })));
  const parts = partsOfFix(versions).filter(({ undo }) => isOwn(undo[0]));
  // A statement may be a table of a hundred lines, of which the fix changes one.
  const isTouched = (range: Range): boolean =>
    written.some((lines) => overlap(lines, range)) && parts.some(({ code }) => code && overlap(code, range));

  const seen = new Set([sha256(after)]);
  const candidate = (kind: Mutant['kind'], edits: Edit[]): Candidate[] => {
    const digest = sha256(applyEdits(after, edits));
    if (seen.has(digest)) return [];
    seen.add(digest);
    const diff = (): string => {
      const edited = applyEdits(after, edits);
      const mutant = rules.mended?.(edited, { before, after }) ?? edited;
      return createTwoFilesPatch(`a/${path}`, `b/${path}`, after, mutant, undefined, undefined, {
        context: 3,
        headerOptions: FILE_HEADERS_ONLY,
      });
    };
    return [{ kind, diff }];
  };
  return [
    ...parts.flatMap(({ undo }) => candidate('undone', undo)),
    ...smallChanges(versions.after, isTouched).flatMap((change) => candidate(change.kind, [change])),
  ];
}

/** Finds the lines of `text` that `other` lacks, indentation aside. Where `other` has more lines, the range is empty. */
function differingLines(other: string, text: string): Range[] {
  const lengths = text.split(/(?<=\n)/).map(({ length }) => length);
  const ranges: Range[] = [];
  let [line, at] = [0, 0];
  for (const { added, removed, count } of diffLines(other, text, { ignoreWhitespace: true })) {
    const from = at;
    if (!removed) for (const end = line + count; line < end; line++) at += lengths[line] ?? 0;
    if (added || removed) ranges.push({ from, to: at });
  }
  return ranges;
}
