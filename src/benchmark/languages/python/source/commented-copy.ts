import { flattened, outline } from './outline.ts';
import { hasSyntaxError, PythonFile } from './syntax.ts';

export function withCommentedCopy(text: string, other: string): string {
  const [file, otherFile] = [new PythonFile(text), new PythonFile(other)];
  const others = flattened(outline(otherFile));
  const commented = (code: string): string => `${code.replace(/^/gm, '# ')}\n`;
  const withFunctions = flattened(outline(file)).reduceRight((rest, { kind, qualifiedName, statement, node }) => {
    const first = node.getChild('Body')?.getChild('Statement');
    const versions = others.filter((each) => each.qualifiedName === qualifiedName);
    const copies = versions.map((each) => otherFile.text(each.statement));
    if (kind !== 'function' || !first || copies.includes(file.text(statement)) || hasSyntaxError(node)) return rest;
    const { from } = file.lineRange(first);
    const startsLine = /[\r\n]/.test(text.charAt(from - 1));
    return startsLine ? rest.slice(0, from) + commented(copies.join('\n')) + rest.slice(from) : rest;
  }, text);
  return `${withFunctions}\n${commented(other)}`;
}
