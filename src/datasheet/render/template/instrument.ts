import { DatasheetError } from '../../../dataset/text/failure.ts';
import { counted, didYouMean, listed } from '../../../dataset/text/phrases.ts';
import { type NamedArguments, unknownOption } from './arguments.ts';
import { HELPERS } from './helpers.ts';
import { formatProblem } from './table/formats.ts';

type Path = hbs.AST.PathExpression;
type Call = hbs.AST.MustacheStatement | hbs.AST.SubExpression;

/** The figures and partials that a template refers to, including those in branches that are not taken. */
export interface Mentions {
  figures: { path: string[]; line: number }[];
  partials: PartialUse[];
  /** The first part of every path, in any scope. */
  names: string[];
}

export interface PartialUse {
  name: string;
  line: number;
  /** Its `name=value` arguments. A value that is not a literal is null. */
  options: NamedArguments;
  /** Whether it has an argument without a name. */
  hasContext: boolean;
}

interface Scope {
  /** True where a bare name refers to a top-level figure, and false where it may refer to a row, as inside `#each`. */
  isRoot: boolean;
  blockParams: string[];
}

const BLOCK_OPTIONS: Record<string, string[]> = {
  if: ['includeZero'],
  unless: ['includeZero'],
  each: ['sort'],
  with: [],
};
const BLOCKS = Object.keys(BLOCK_OPTIONS);
/** The helpers that mean something only as an argument of another, with the name of that other. */
const PARENTS: Record<string, string> = { column: 'table', cells: 'column' };

/**
 * Rewrites a template's syntax tree so that every name is looked up by `$get` and every output is printed by `$print`.
 * This catches misspelt names: Handlebars prints nothing for them, and its strict mode ignores the arguments of `#if`.
 */
export function instrument(program: hbs.AST.Program, file: string, isRoot: boolean): Mentions {
  const mentions: Mentions = { figures: [], partials: [], names: [] };
  const fail = ({ loc }: hbs.AST.Node, message: string): never => {
    throw new DatasheetError('bad-template', message, { file, line: loc.start.line });
  };

  function visitProgram(body: hbs.AST.Program | undefined, outer: Scope): void {
    const scope = { ...outer, blockParams: [...outer.blockParams, ...(body?.blockParams ?? [])] };
    for (const statement of body?.body ?? []) {
      if (statement.type === 'MustacheStatement') visitOutput(statement as hbs.AST.MustacheStatement, scope);
      else if (statement.type === 'BlockStatement') visitBlock(statement as hbs.AST.BlockStatement, scope);
      else if (statement.type === 'PartialStatement') visitPartial(statement as hbs.AST.PartialStatement, scope);
      else if (!/^(Content|Comment)/.test(statement.type))
        fail(statement, 'Inline partials are not supported. Put the partial in templates/NAME.hbs.');
    }
  }

  function visitOutput(node: hbs.AST.MustacheStatement, scope: Scope): void {
    const isCall = node.params.length > 0 || node.hash !== undefined;
    const value = expression(isCall ? { ...node, type: 'SubExpression' } : node.path, scope, false);
    Object.assign(node, call('$print', [value, literal(nameOf(node.path), node)], node), {
      type: node.type,
      hash: undefined,
    });
  }

  function visitBlock(node: hbs.AST.BlockStatement, scope: Scope): void {
    const name = nameOf(node.path);
    if (!BLOCKS.includes(name))
      fail(node, `There is no block \`#${name}\`. The blocks are ${listed(BLOCKS.map((each) => `#${each}`))}.`);
    if (node.params.length !== 1) fail(node, `\`#${name}\` takes one argument, such as \`{{#${name} byLicense}}\`.`);
    requireKnownOptions(node, `#${name}`, BLOCK_OPTIONS[name] ?? []);
    visitArguments(node, scope, name !== 'each');
    const sort = node.hash?.pairs.find(({ key }) => key === 'sort');
    if (sort) node.params = [call('$sort', [...node.params, sort.value], node)];
    visitProgram(node.program, { ...scope, isRoot: scope.isRoot && (name === 'if' || name === 'unless') });
    visitProgram(node.inverse, scope);
  }

  function visitPartial(node: hbs.AST.PartialStatement, scope: Scope): void {
    const options = (node.hash?.pairs ?? []).map(({ key, value }) => [key, 'value' in value ? value.value : null]);
    mentions.partials.push({
      name: nameOf(node.name),
      line: node.loc.start.line,
      options: Object.fromEntries(options),
      hasContext: node.params.length > 0,
    });
    visitArguments(node, scope, false);
  }

  function requireKnownOptions({ hash }: Pick<Call, 'hash'>, name: string, options: string[]): void {
    const unknown = hash?.pairs.find(({ key }) => !options.includes(key));
    if (unknown) fail(unknown, unknownOption(name, unknown.key, options));
  }

  function visitArguments(node: Pick<Call, 'params' | 'hash'>, scope: Scope, optional: boolean, helper?: string): void {
    node.params = node.params.map((param) => expression(param, scope, optional, helper));
    for (const pair of node.hash?.pairs ?? []) pair.value = expression(pair.value, scope, optional);
  }

  function expression(node: hbs.AST.Expression, scope: Scope, optional: boolean, parent?: string): hbs.AST.Expression {
    if (node.type === 'PathExpression') return checkedPath(node as Path, scope, optional);
    if (node.type !== 'SubExpression') return node;
    const { path, hash, params } = node as Call;
    const name = nameOf(path);
    if (!Object.hasOwn(HELPERS, name))
      fail(node, `There is no helper \`${name}\`.${didYouMean(name, Object.keys(HELPERS))}`);
    const { options = [], takes: [fewest, most] = [1, 1] } = HELPERS[name] ?? {};
    requireKnownOptions(node as Call, name, options);
    if (params.length < fewest) fail(node, `\`${name}\` needs ${counted(fewest, 'argument')}. Add what is missing.`);
    if (params.length > most) {
      const remedy = options.length > 0 ? `Give an option its name, as in \`${options[0]}=\`.` : 'Take out the others.';
      fail(node, `\`${name}\` takes at most ${counted(most, 'argument')}. ${remedy}`);
    }
    if (PARENTS[name] && PARENTS[name] !== parent)
      fail(
        node,
        `\`${name}\` works only as an argument of \`${PARENTS[name]}\`, as in \`{{table byLicense (column "Notes" (cells "MIT" "Short"))}}\`.`,
      );
    const format = hash?.pairs.find(({ key }) => key === 'as')?.value;
    const problem = format?.type === 'StringLiteral' && formatProblem(nameOf(format));
    if (format && problem) fail(format, problem);
    visitArguments(node as Call, scope, optional || name === 'default', name);
    return node;
  }

  function checkedPath(node: Path, scope: Scope, optional: boolean): hbs.AST.Expression {
    const [head = ''] = node.parts;
    const isNamed = node.data || (scope.blockParams.includes(head) && !/^(\.|this\b)/.test(node.original));
    const path = node.parts.slice(isNamed ? 1 : 0);
    if (isNamed ? node.data && head === 'root' : scope.isRoot && node.depth === 0)
      mentions.figures.push({ path, line: node.loc.start.line });
    mentions.names.push(...path.slice(0, 1));
    const start: Path = { ...node, parts: isNamed ? [head] : [], original: isNamed ? head : 'this' };
    return call('$get', [start, literal(optional, node), ...path.map((part) => literal(part, node))], node);
  }

  visitProgram(program, { isRoot, blockParams: [] });
  return mentions;
}

function nameOf(node: hbs.AST.Node): string {
  return 'original' in node ? String(node.original) : '';
}

function call(helper: string, params: hbs.AST.Expression[], { loc }: hbs.AST.Node): hbs.AST.Expression {
  const path: Path = { type: 'PathExpression', data: false, depth: 0, parts: [helper], original: helper, loc };
  return { type: 'SubExpression', path, params, loc } as hbs.AST.SubExpression;
}

function literal(value: string | boolean, { loc }: hbs.AST.Node): hbs.AST.Expression {
  return {
    type: typeof value === 'string' ? 'StringLiteral' : 'BooleanLiteral',
    value,
    original: value,
    loc,
  } as hbs.AST.Literal;
}
