// Turns the arguments of `table`, `column` and `cells` into the options of `rowTable`.
import type { PhrasingContent } from 'mdast';
import { figurePath } from '../../../../dataset/records/figures.ts';
import { LookupError } from '../../../figures/lookup.ts';
import { plain } from '../../markdown/inline.ts';
import { Markup } from '../../markdown/slots.ts';
import { asText, digits, limitOf, type NamedArguments } from '../arguments.ts';
import type { ColumnSpec, Label } from './columns.ts';
import { type CellFormat, formatProblem, markdownOf } from './formats.ts';
import type { TableOptions } from './row-table.ts';

class ColumnArgument {
  readonly spec: ColumnSpec;

  constructor(spec: ColumnSpec) {
    this.spec = spec;
  }
}

export function tableOptions(args: unknown[], options: NamedArguments): TableOptions {
  const columns = args.filter((arg) => arg instanceof ColumnArgument).map(({ spec }) => spec);
  if (columns.length < args.length)
    throw new LookupError(
      'After its rows, `table` takes only columns, such as `(column "Records" "records")`, and options with a name, such as `title=`.',
    );
  const label = (name: string): Label | undefined => (options[name] ? asLabel(options[name]) : undefined);
  return {
    title: label('title') ?? 'Value',
    digits: givenDigits(options),
    sort: options.sort ? asText(options.sort) : undefined,
    total: options.total === true ? 'Total' : label('total'),
    rest: label('rest'),
    limit: limitOf(options),
    columns: columns.length > 0 ? columns : undefined,
  };
}

export function column(args: unknown[], options: NamedArguments): ColumnArgument {
  const [heading, source, labels] = args;
  const hasLabels = args.length === 3 && source === 'value' && labels instanceof Map;
  if ((args.length !== 2 && !hasLabels) || !(source instanceof Map || (typeof source === 'string' && source !== '')))
    throw new LookupError('`column` takes a heading and a path in quotes, as in `(column "Records" "records")`.');
  const title = asLabel(heading);
  if (source instanceof Map) {
    if (Object.keys(options).length > 0)
      throw new LookupError('A column of `cells` is printed as it is written. Leave out `as=` and `digits=`.');
    return new ColumnArgument({ title, cells: source });
  }
  const format = options.as === undefined ? undefined : (asText(options.as) as CellFormat);
  const problem = format === undefined ? undefined : formatProblem(format);
  if (problem) throw new LookupError(problem);
  const spec = { title, path: figurePath(source), format, digits: givenDigits(options) };
  return new ColumnArgument(hasLabels ? { ...spec, labels } : spec);
}

export function cells(args: unknown[]): Map<string, PhrasingContent[]> {
  if (args.length % 2 === 1)
    throw new LookupError('`cells` takes a text after each label, as in `(cells "MIT" "Short" "ISC" "Shorter")`.');
  const byLabel = new Map<string, PhrasingContent[]>();
  for (let index = 0; index < args.length; index += 2) {
    const [label, content] = [asText(args[index]), args[index + 1]];
    if (byLabel.has(label)) throw new LookupError(`\`cells\` has the label "${label}" twice. Take one out.`);
    byLabel.set(label, content instanceof Markup ? inlineNodes(content) : markdownOf(content));
  }
  return byLabel;
}

function asLabel(value: unknown): Label {
  return value instanceof Markup ? inlineNodes(value) : plain(asText(value));
}

function inlineNodes({ nodes }: Markup): PhrasingContent[] {
  if (nodes.every((node) => node.type !== 'table' && node.type !== 'code')) return nodes;
  throw new LookupError('A table or a code block cannot go inside a table. Give it a paragraph of its own.');
}

function givenDigits(options: NamedArguments): number | undefined {
  return options.digits === undefined || options.digits === null ? undefined : digits(options);
}
