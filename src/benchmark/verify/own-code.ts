// Lays the code that a record holds over the parent, to see whether that code is the fix.

import { isUtf8 } from 'node:buffer';
import { diffLines } from 'diff';
import type { CitedRecord } from '../audit/cited.ts';
import { findExcerpts } from '../audit/excerpts.ts';
import { type FixDiff, treeWithDiff } from '../audit/fix-diff.ts';
import { moduleFile } from '../languages/module-file.ts';
import type { Reference } from '../run/environment.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { fail, type Judgement, skip } from '../run/verdict.ts';

export interface OwnCode {
  path: string;
  /** The part of the parent's file that `after` replaces. If it is absent, `after` is the whole file. */
  before?: string;
  after: string;
}

/** Returns the id of the parent's tree with a record's own code, or a verdict if that code has no place in it. */
export async function treeWithCode(
  { reference, broken: parent }: FixTrees,
  code: OwnCode | FixDiff,
): Promise<string | Judgement> {
  const { history } = reference;
  if ('diff' in code) {
    const tree = await treeWithDiff(history, { before: parent, after: reference.tree }, code);
    return tree ?? fail("the record's `fix_diff` does not apply to the parent");
  }
  const { path, before, after } = code;
  const [broken, fixed] = await Promise.all([history.file(parent, path), history.file(reference.tree, path)]);
  if (!fixed) return skip(history.whyMissing(path));
  if (!isUtf8(fixed)) return skip(`${path} is not UTF-8, so the record's text cannot stand for it`);
  if (before === undefined) return history.withFile(parent, path, after);
  if (!broken && (await history.files(parent)).includes(path)) return skip(history.whyMissing(path));

  const text = broken?.toString() ?? '';
  // Two classes may have a method of the same text. The one to replace is the one that the commit changed.
  const distance = (version: string): number =>
    diffLines(version, fixed.toString()).reduce((sum, run) => sum + (run.added || run.removed ? run.count : 0), 0);
  const [version] = findExcerpts(before, text)
    .map(({ from, to }) => text.slice(0, from) + after + text.slice(to))
    .sort((a, b) => distance(a) - distance(b));
  if (version === undefined) return fail(`the record's source is not in the parent's ${path}`);
  return history.withFile(parent, path, version);
}

/** Returns the tree that a record presents as fixed. That is the whole fix, unless the record holds code of its own. */
export async function treeOfRecord(
  fix: FixTrees,
  { role, fixDiff, loneModule }: CitedRecord,
): Promise<string | Judgement> {
  if (loneModule) return fix.reference.tree;
  if (fixDiff) return treeWithCode(fix, fixDiff);
  const { module, source, sourceAfter: after } = role;
  const { history, tree, changed, files } = fix.reference;
  if (after === undefined) return tree;
  const path = module
    ? await moduleFile(module, changed, async () => files)
    : await changedFileWith(fix.reference, after);
  if (path === undefined) return skip("no file of the fix is known to be the record's source: see `roles.module`");

  if (source) return treeWithCode(fix, { path, before: source, after });
  const fixed = String((await history.file(tree, path)) ?? '');
  if (role.granularity?.toLowerCase() === 'function' || (fixed.includes(after) && fixed.trim() !== after.trim()))
    return skip(`the record does not say what its code replaces in ${path}: see \`roles.source\``);
  return treeWithCode(fix, { path, after });
}

async function changedFileWith({ history, tree, changed }: Reference, code: string): Promise<string | undefined> {
  const texts = await Promise.all(changed.map((path) => history.file(tree, path)));
  return changed.find((_, index) => findExcerpts(code, String(texts[index] ?? '')).length > 0);
}
