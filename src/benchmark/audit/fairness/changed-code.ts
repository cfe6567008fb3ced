// Reads the code that a fix changes, and that of its tests, from a record's patches or from its commit.

import type { History } from '../../../dataset/upstream/history.ts';
import { MissingObject } from '../../../dataset/upstream/repository.ts';
import { chooseLanguage } from '../../languages/choose.ts';
import { isWrittenIn } from '../../run/language.ts';
import { type BeforeAndAfter, GAP, type SourceReader } from '../../run/source-reader.ts';
import type { CitedRecord } from '../cited.ts';
import type { AuditedFix } from '../fix.ts';

/** The changed files, or for a patch its hunks, with a `GAP` between them. */
export interface ChangedCode {
  reader: SourceReader;
  fix: BeforeAndAfter<string>;
  tests: BeforeAndAfter<string>;
}

interface Piece extends BeforeAndAfter<string> {
  path: string;
}

/** Reads only the record. Returns undefined if its patch changes no source in a language that is read. */
export async function codeInPatches({ role }: CitedRecord): Promise<ChangedCode | undefined> {
  const [fix, tests] = [hunksOf(role.patch), hunksOf(role.testPatch)];
  const paths = [...fix, ...tests].map(({ path }) => path);
  const { reader, isSource, isTest } = await kindsOf(role, paths, paths);
  const source = fix.filter(({ path }) => isSource(path));
  if (source.length === 0) return undefined;
  return { reader, fix: joined(source), tests: joined([...tests, ...fix.filter(({ path }) => isTest(path))]) };
}

/** Returns undefined if the commit changes no source in a language that is read, or if the record is a label. */
export async function codeInCommit(
  record: CitedRecord,
  { before, cited, changed = [] }: AuditedFix,
  history: History,
): Promise<ChangedCode | undefined> {
  // A record that lists commits and no tests only labels them, and is not a task.
  if (before === undefined || (record.commits && record.tests.length === 0)) return undefined;
  const { reader, isSource, isTest } = await kindsOf(record.role, changed, await history.files(cited.id));
  if (!changed.some(isSource)) return undefined;
  const textOf = async (tree: string, path: string): Promise<string> => {
    const [stored] = await history.readFiles([{ commit: tree, path }]);
    if (!stored && (await history.files(tree)).includes(path)) throw new MissingObject(`the contents of ${path}`);
    return stored?.toString() ?? '';
  };
  const read = async (paths: string[]): Promise<BeforeAndAfter<string>> => {
    const pieces: Piece[] = [];
    for (const path of paths)
      pieces.push({ path, before: await textOf(before, path), after: await textOf(cited.id, path) });
    return joined(pieces);
  };
  return { reader, fix: await read(changed.filter(isSource)), tests: await read(changed.filter(isTest)) };
}

/** A record is judged in the language of its own tests, or else in that of its change. */
async function kindsOf(
  { testFile }: CitedRecord['role'],
  changed: string[],
  files: string[],
): Promise<{ reader: SourceReader } & Record<'isSource' | 'isTest', (path: string) => boolean>> {
  const language = await chooseLanguage(testFile ? [testFile] : [], changed);
  const reader = await language.reader();
  const kindOf = reader.pathKinds(files);
  return {
    reader,
    isSource: (path) => kindOf(path) === 'source',
    isTest: (path) => kindOf(path) === 'test' && isWrittenIn(language, path),
  };
}

/** Splits a unified diff without trusting its line counts, since a patch that does not apply is judged too. */
function hunksOf(patch = ''): Piece[] {
  const hunks: Piece[] = [];
  const lines = patch.split(/\r?\n/);
  let path = '';
  let hunk: Piece | undefined;
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1] ?? '';
    if (line.startsWith('--- ') && next.startsWith('+++ ')) {
      path = (next.includes('/dev/null') ? line : next).replace(/^.{4}"?([ab]\/)?|"?(\t.*)?$/g, '');
      hunk = undefined;
    } else if (line.startsWith('@@')) {
      // git ends the hunk's header with the line that starts its function or class.
      const heading = `${line.replace(/^@@[^@]*(@@ ?)?/, '')}${GAP}`;
      hunk = { path, before: heading, after: heading };
      hunks.push(hunk);
    } else if (hunk) {
      if (/^[ -]/.test(line)) hunk.before += `${line.slice(1)}\n`;
      if (/^[ +]/.test(line)) hunk.after += `${line.slice(1)}\n`;
    }
  }
  return hunks;
}

function joined(pieces: Piece[]): BeforeAndAfter<string> {
  return { before: pieces.map(({ before }) => before).join(GAP), after: pieces.map(({ after }) => after).join(GAP) };
}
