import { withNeededImports } from '../code/needed-imports.ts';
import { GoFile } from '../code/parse.ts';
import { testsIn } from './definitions.ts';

/** Removes tests, and the imports that only they used, since Go refuses to compile an unused import. */
export function withoutTests(text: string, qualifiedNames: string[]): string {
  const file = new GoFile(text);
  const removed = testsIn(file).flatMap(({ qualifiedName, node }) =>
    qualifiedNames.includes(qualifiedName) ? node : [],
  );
  const rest = [...new Set(removed)].reduceRight((rest, node) => {
    // The comments above a test and the blank lines before it go too, so that no gap shows where it was.
    const { from } = file.lineRange(file.commentsAbove(node)[0] ?? node);
    return rest.slice(0, from).replace(/(?<=\n)(\r?\n)+$/, '') + rest.slice(file.lineRange(node).to);
  }, text);
  return withNeededImports(rest, { before: text, after: text });
}
