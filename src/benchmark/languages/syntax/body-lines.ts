import { type CodeRules, plainLines, readReliably } from './code-rules.ts';
import { flattened } from './outline.ts';

export function bodyLines(rules: CodeRules, text: string, qualifiedName: string): { first: number; last: number }[] {
  const file = readReliably(rules, text);
  if (!file) return [];
  const lineAt = (offset: number): number => plainLines(text.slice(0, offset)).length;
  return rules
    .definitions(file)
    .flatMap(flattened)
    .filter((definition) => definition.qualifiedName === qualifiedName)
    .map(({ statement, firstStatement }) => ({
      first: lineAt((firstStatement ?? statement).from),
      last: lineAt(text.slice(0, file.lineRange(statement).to).trimEnd().length),
    }));
}
