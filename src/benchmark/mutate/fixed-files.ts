import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { distinct } from '../../dataset/text/order.ts';
import type { CitedRecord } from '../audit/cited.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { type Judgement, skip } from '../run/verdict.ts';
import { treeOfRecord } from '../verify/own-code.ts';
import { best, similarity } from './make/align.ts';
import type { FixedFile } from './make/candidates.ts';

/** A new file is a renamed one if it shares this much of its lines with a file that the fix deletes. */
const RENAMED = 0.5;

/** Reads the source files that a record presents as its fix, in the order of their paths. */
export async function fixedFiles(fix: FixTrees, record: CitedRecord): Promise<FixedFile[] | Judgement> {
  const { language, broken } = fix;
  const { history, tree, files } = fix.reference;
  const ownTree = await treeOfRecord(fix, record);
  if (typeof ownTree !== 'string') return ownTree;
  const kindOf = (await language.reader()).pathKinds(files);
  // Code that the record holds is its fix wherever it lies. Otherwise, examples and build scripts are left out.
  const paths = distinct(await history.changedPaths(broken, ownTree)).filter(
    (path) =>
      language.endings.includes(posix.extname(path).slice(1)) &&
      (record.role.sourceAfter !== undefined || kindOf(path) === 'source'),
  );

  const oldFiles = await history.files(broken);
  const versions: { path: string; before?: Buffer; after?: Buffer; own?: Buffer }[] = [];
  for (const path of paths) {
    const [before, after, own] = await Promise.all([broken, tree, ownTree].map((each) => history.file(each, path)));
    if ((!before && oldFiles.includes(path)) || (!after && files.includes(path))) return skip(history.whyMissing(path));
    versions.push({ path, before, after, own });
  }
  const deleted = versions.flatMap(({ before, after }) => (after ? [] : String(before)));
  return versions.flatMap(({ path, before, after, own }) => {
    // A diff is stored as text.
    if (!after || !isUtf8(after)) return [];
    return {
      path,
      before: before?.toString() ?? renamedFrom(String(after), deleted),
      after: String(after),
      own: own?.toString(),
    };
  });
}

function renamedFrom(text: string, deleted: string[]): string {
  const shared = (old: string): number => similarity(old.split('\n'), text.split('\n'));
  return (
    best(
      deleted.filter((old) => shared(old) >= RENAMED),
      shared,
    ) ?? ''
  );
}
