import { flattened } from '../../syntax/outline.ts';
import { outline } from './outline.ts';
import { PythonFile } from './syntax.ts';

export function withoutTests(text: string, qualifiedNames: string[]): string {
  const file = new PythonFile(text);
  const removed = flattened(outline(file))
    .filter(({ kind, qualifiedName }) => kind === 'function' && qualifiedNames.includes(qualifiedName))
    .map(({ statement }) => statement);
  const starts = new Set(removed.map(({ from }) => from));
  return removed.reduceRight((rest, statement) => {
    const { from, to } = file.lineRange(statement);
    const block = statement.parent?.type.isTop ? [] : (statement.parent?.getChildren('Statement') ?? []);
    const wouldBeEmpty = block[0]?.from === statement.from && block.every((each) => starts.has(each.from));
    if (wouldBeEmpty) return `${rest.slice(0, statement.from)}pass\n${rest.slice(to)}`;
    // The blank lines before the test go with it, so that no gap shows where it was.
    return rest.slice(0, from).replace(/(?<=\n)(\r?\n)+$/, '') + rest.slice(to);
  }, text);
}
