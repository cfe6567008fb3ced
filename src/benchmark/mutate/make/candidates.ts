import { createTwoFilesPatch, diffLines, FILE_HEADERS_ONLY } from 'diff';
import type { Mutant } from '../../../dataset/records/evidence.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { Range } from '../../languages/syntax/tree.ts';
import type { MutationRules } from '../../run/mutation-rules.ts';
import type { BeforeAndAfter } from '../../run/source-reader.ts';
import { applyEdits, type Edit, overlap } from './edits.ts';
import { deletedDefinitions, partsOfFix } from './parts.ts';
import { smallChanges } from './small-changes.ts';
import { SourceFile } from './source-file.ts';

export interface FixedFile extends BeforeAndAfter<string> {
  path: string;
  /** The file with only the record's own code. Whatever else `after` changes is not mutated. */
  own?: string;
}

/** A mutant that may not compile. Its diff is made only if it is chosen, since a large fix has thousands. */
export interface Candidate extends Pick<Mutant, 'kind'> {
  /** Undefined if it would quote an email address. The diff is published, and must not bring one into the dataset. */
  diff(): string | undefined;
}

/** Lists the mutants of a fix. For each file they are the undone parts, then the small changes. No two are the same. */
export function candidatesOf(files: FixedFile[], rules: MutationRules): Candidate[] {
  const candidates = files.flatMap((file) => candidatesIn(file, rules, partsOfFix));
  return candidates.length > 0 ? candidates : files.flatMap((file) => candidatesIn(file, rules, deletedDefinitions));
}

function candidatesIn(
  { path, before, after, own = after }: FixedFile,
  rules: MutationRules,
  findParts: typeof partsOfFix,
): Candidate[] {
  const versions = { before: new SourceFile(before, rules), after: new SourceFile(after, rules) };
  const [written, foreign] = [differingLines(before, after), differingLines(own, after)];
  const isOwn = ({ from, to }: Range): boolean =>
    !foreign.some((lines) => (from === to ? lines.from <= from && from <= lines.to : overlap(lines, { from, to })));
  const parts = findParts(versions).filter(({ undo }) => isOwn(undo[0]));
  // A statement may be a table of a hundred lines, of which the fix changes one.
  const isTouched = (range: Range): boolean =>
    written.some((lines) => overlap(lines, range)) && parts.some(({ code }) => code && overlap(code, range));

  const seen = new Set([sha256(after)]);
  const candidate = (kind: Mutant['kind'], edits: Edit[]): Candidate[] => {
    const digest = sha256(applyEdits(after, edits));
    if (seen.has(digest)) return [];
    seen.add(digest);
    const diff = (): string | undefined => {
      const edited = applyEdits(after, edits);
      return diffWithoutAddress(path, after, rules.mended?.(edited, { before, after }) ?? edited);
    };
    return [{ kind, diff }];
  };
  return [
    ...parts.flatMap(({ undo }) => candidate('undone', undo)),
    ...smallChanges(versions.after, isTouched).flatMap((change) => candidate(change.kind, [change])),
  ];
}

/** Leaves out as much context as it must. Without any, `git apply` would look for the change at the end of the file. */
function diffWithoutAddress(path: string, fixed: string, mutant: string): string | undefined {
  for (const context of [3, 2, 1]) {
    const options = { context, headerOptions: FILE_HEADERS_ONLY };
    const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, fixed, mutant, undefined, undefined, options);
    if (maskAddresses(diff) === diff) return diff;
  }
  return undefined;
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
