import { type CodeRules, readReliably } from './code-rules.ts';
import { flattened } from './outline.ts';

export function withCommentedCopy(rules: CodeRules, text: string, other: string): string {
  const commented = (code: string): string => `${code.replace(/^/gm, `${rules.lineComment} `)}\n`;
  // Go allows a byte-order mark only at the start of a file, and not even in a comment.
  const whole = `\n${commented(other.replace(/^\uFEFF/, ''))}`;
  const [file, otherFile] = [readReliably(rules, text), rules.read(other)];
  if (!file) return text + whole;
  const others = rules.definitions(otherFile).flatMap(flattened);
  const functions = rules.definitions(file).flatMap(flattened);
  const withFunctions = functions.reduceRight((rest, { kind, qualifiedName, statement, firstStatement: first }) => {
    const versions = others.filter((each) => each.qualifiedName === qualifiedName);
    const copies = versions.map((each) => otherFile.text(each.statement));
    if (kind !== 'function' || !first || !file.startsLine(first)) return rest;
    if (copies.includes(file.text(statement)) || rules.hasError(statement)) return rest;
    const { from } = file.lineRange(first);
    return rest.slice(0, from) + commented(copies.join('\n')) + rest.slice(from);
  }, text);
  return withFunctions + whole;
}
