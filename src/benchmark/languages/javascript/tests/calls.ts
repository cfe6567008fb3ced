// Finds the calls by which a file defines suites and tests. All the frameworks spell them much alike.

import type { SyntaxNode } from '@lezer/common';
import { namedChildren, walk } from '../../syntax/tree.ts';
import type { JavaScriptFile } from '../code/parse.ts';
import { ANY_TEXT } from './ids.ts';

export interface TestCall {
  kind: 'suite' | 'test';
  node: SyntaxNode;
  /** The names of the called function, as `it`, `only` and `each` in `it.only.each(rows)(…)`. */
  callee: SyntaxNode[];
  titleNode: SyntaxNode;
  /** The titles of the suites and tests around it, and then its own. */
  titles: string[];
}

const MODIFIER = /^(only|skip|todo|each|for|concurrent|sequential|serial|shuffle|skipIf|runIf|fails|failing)$/;
const SUITE = /^([fx]?describe|suite|x?context)$/;
const TEST = /^([fx]?it|x?test|specify|tape)$/;
const FUNCTIONS = ['ArrowFunction', 'FunctionExpression'];
/** The placeholders that `each` fills in. */
const PLACEHOLDER = /%[psdifjoOc#$]|\$[\w#][\w.]*/g;

/** Whether a text has what looks like a test. It is quicker than parsing, and knows a test that no framework here runs. */
export function definesTests(text: string): boolean {
  return /(?<![\w$.])(?<!function )(describe|suite|it|test|tape)(\.\w+)*(\s*\(\s*['"`]|\.(each|for)\b|\(.*(=>|function))/.test(
    text.replace(/^\s*(\/\/|\/?\*).*/gm, ''),
  );
}

/** Lists the calls in the order of the text. */
export function testCalls(file: JavaScriptFile): TestCall[] {
  const calls: TestCall[] = [];
  walk(file.root, (node) => {
    const call = node.name === 'CallExpression' && readCall(file, node);
    if (!call) return true;
    const outer = calls.findLast((other) => other.node.to >= node.to);
    // A helper function may be called in any suite.
    const between = helperAround(node, outer?.node) ? [ANY_TEXT] : [];
    calls.push({ ...call, titles: [...(outer?.titles ?? []), ...between, ...call.titles] });
    return true;
  });
  return calls;
}

/** Finds the name of the outermost named function that a node is in, as far up as `limit`. */
export function helperAround(node: SyntaxNode, limit?: SyntaxNode): SyntaxNode | undefined {
  let name: SyntaxNode | undefined;
  for (let at = node.parent; at && at.from > (limit?.from ?? -1); at = at.parent)
    if (['FunctionDeclaration', 'VariableDeclaration'].includes(at.name))
      name = at.getChild('VariableDefinition') ?? name;
  return name;
}

function readCall(file: JavaScriptFile, node: SyntaxNode): TestCall | undefined {
  const [titleNode, ...others] = namedChildren(node.getChild('ArgList'));
  const callee = namesIn(node.firstChild);
  const names = callee.map((name) => file.text(name));
  const at = names.findLastIndex((name) => !MODIFIER.test(name));
  const kind = SUITE.test(names[at] ?? '') ? 'suite' : TEST.test(names[at] ?? '') ? 'test' : undefined;
  // A method such as `pattern.test(text)` takes no function.
  const hasBody = at === 0 ? others.length > 0 : others.some(({ name }) => FUNCTIONS.includes(name));
  if (!kind || !titleNode || !hasBody) return undefined;
  const written = titleIn(file, titleNode);
  const hasRows = names.includes('each') || names.includes('for');
  const title = (hasRows ? written.replace(PLACEHOLDER, ANY_TEXT).replaceAll('%%', '%') : written)
    .replace(/ +/g, ' ')
    .trim();
  return { kind, node, callee, titleNode, titles: title ? [title] : [] };
}

function namesIn(node: SyntaxNode | null): SyntaxNode[] {
  if (node?.name === 'VariableName') return [node];
  if (node?.name === 'MemberExpression') return [...namesIn(node.firstChild), ...node.getChildren('PropertyName')];
  return node && ['CallExpression', 'TaggedTemplateExpression'].includes(node.name) ? namesIn(node.firstChild) : [];
}

function titleIn(file: JavaScriptFile, node: SyntaxNode): string {
  const [left, operator, right] = namedChildren(node);
  if (node.name === 'BinaryExpression' && left && right && file.text(operator) === '+')
    return titleIn(file, left) + titleIn(file, right);
  if (node.name !== 'String' && node.name !== 'TemplateString') return ANY_TEXT;
  const gaps = node.getChildren('Interpolation');
  const starts = [node.from + 1, ...gaps.map(({ to }) => to)];
  return starts.map((from, at) => unescaped(file.text({ from, to: gaps[at]?.from ?? node.to - 1 }))).join(ANY_TEXT);
}

/** Gives the value of a string's text, with a space for each blank or control character. */
function unescaped(text: string): string {
  const value = text.replace(/\\(?:u\{(\w+)\}|u(\w{4})|x(\w\w)|\r?\n|(.))/g, (_, long, short, byte, letter = '') => {
    const code = Number.parseInt(long ?? short ?? byte, 16);
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    return /[0bfnrtv]/.test(letter) ? ' ' : letter;
  });
  return value.replace(/[\s\p{Cc}]/gu, ' ');
}
