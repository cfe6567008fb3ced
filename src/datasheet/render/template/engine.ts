import Handlebars from 'handlebars';
import { isFields } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { didYouMean, listed } from '../../../dataset/text/phrases.ts';
import type { Place } from '../../../dataset/text/position.ts';
import { LookupError, lookUp, noValueMessage } from '../../figures/lookup.ts';
import { link } from '../markdown/inline.ts';
import { Markup, Slots } from '../markdown/slots.ts';
import type { Template } from './compile.ts';
import { compileTemplate } from './compile.ts';
import { HELPERS } from './helpers.ts';
import type { PartialUse } from './instrument.ts';
import { Prose, type Templates } from './load.ts';
import { checkPartialArguments } from './partial-arguments.ts';
import { sortedItems } from './table/order.ts';

interface CallOptions {
  hash: Record<string, unknown>;
  loc: hbs.AST.SourceLocation;
}

const MAX_DEPTH = 32;

/** Runs templates over one view. Their output is Markdown with a token in place of each value. */
export class Engine {
  readonly slots = new Slots();
  /** The partials that have been printed. */
  readonly placed = new Set<string>();
  /** The partials to skip: including one of them prints nothing. */
  readonly skipped = new Set<string>();
  /** Every template that has run. */
  readonly used = new Set<Template>();
  readonly #onError?: (error: unknown) => void;
  readonly #handlebars = Handlebars.create();
  readonly #templates: Templates;
  readonly #view: object;
  #depth = 0;

  /** If `onError` returns, a value that cannot be looked up is printed as a dash, and the template goes on. */
  constructor(templates: Templates, view: object, onError?: (error: unknown) => void) {
    this.#onError = onError;
    this.#templates = templates;
    this.#view = view;
    for (const [name, { run }] of Object.entries(HELPERS)) this.#addHelper(name, run);
    this.#addHelper('$get', ([start, optional, ...path]) => this.#get(start, path as string[], Boolean(optional)));
    this.#addHelper('$sort', ([items, sort]) => sortedItems(items, sort));
    this.#addHelper('$print', ([value, name], _, place) =>
      value instanceof Prose
        ? this.#prose(value)
        : this.slots.token({ value: printableValue(value, String(name)), place }),
    );
    for (const [name, template] of templates.partials) this.#addPartial(name, template);
  }

  run(template: Template): string {
    return this.#compile(template, true)(this.#view);
  }

  /**
   * Renders a `Prose` value. Emphasis, links and code work in it, but `<` is escaped, because `<name>` is more likely a
   * placeholder than a tag.
   */
  #prose({ template }: Prose): string {
    const markdown = this.#nested(template, () => this.run(template)).trim();
    return markdown.replace(/(`+).*?\1|\\.|<https?:[^>]*>|</g, (part) => (part === '<' ? '\\<' : part));
  }

  #nested({ file }: Template, print: () => string): string {
    if (++this.#depth > MAX_DEPTH)
      throw new DatasheetError(
        'bad-template',
        'A template here includes itself without end. Take out the `{{…}}` that loops.',
        { file },
      );
    const output = print();
    this.#depth--;
    return output;
  }

  #compile(template: Template, isRoot: boolean): Handlebars.TemplateDelegate {
    const { file } = template;
    this.used.add(template);
    const { figures, partials, print } = compileTemplate(this.#handlebars, template, isRoot);
    for (const { path, line } of figures) withPlace({ file, line }, () => lookUp(this.#view, path, true));
    for (const use of partials) withPlace({ file, line: use.line }, () => this.#checkUse(use));
    return print;
  }

  #checkUse(use: PartialUse): void {
    const { partials, blocks } = this.#templates;
    if (!partials.has(use.name)) {
      const hint = didYouMean(use.name, partials.keys()) || ` The blocks are ${listed([...partials.keys()])}.`;
      throw new LookupError(`There is no block \`${use.name}\`.${hint}`);
    }
    checkPartialArguments(use, blocks.includes(use.name), (name) => {
      const template = partials.get(name);
      return template && compileTemplate(this.#handlebars, template, false);
    });
  }

  #get(start: unknown, path: string[], optional: boolean): unknown {
    const [head = ''] = path;
    if (Object.hasOwn(this.#view, head) && !(isFields(start) && Object.hasOwn(start, head))) {
      throw new LookupError(
        `Inside \`#each\` or \`#with\`, names are the row's own. For the figure, write \`@root.${head}\`.`,
      );
    }
    return lookUp(start, path, optional);
  }

  #addHelper(name: string, run: (args: unknown[], options: CallOptions['hash'], place: Place) => unknown): void {
    this.#handlebars.registerHelper(name, (...args: unknown[]) => {
      const { hash, loc } = args.pop() as CallOptions;
      const place = { file: loc.source, line: loc.start.line };
      try {
        return withPlace(place, () => run(args, hash, place));
      } catch (error) {
        if (!this.#onError) throw error;
        this.#onError(error);
        return name === '$print' ? '—' : undefined;
      }
    });
  }

  #addPartial(name: string, template: Template): void {
    const isBlock = this.#templates.blocks.includes(name);
    let compiled: Handlebars.TemplateDelegate | undefined;
    this.#handlebars.registerPartial(name, (context: Record<string, unknown>, options?: Handlebars.RuntimeOptions) => {
      if (this.skipped.has(name)) return '';
      this.placed.add(name);
      compiled ??= this.#compile(template, false);
      const print = compiled;
      // A built-in block always gets the whole view, even inside `#each`, and is set off
      // from the text around it by line breaks.
      const hash = options && 'hash' in options ? (options.hash as object) : {};
      return this.#nested(template, () =>
        isBlock ? `\n${print({ ...this.#view, ...hash }).trim()}\n\n` : print(context, options),
      );
    });
  }
}

/** Calls `run`, and turns a `LookupError` into a template error at `place`. */
function withPlace<Result>(place: Place, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof LookupError)) throw error;
    const hint = error.cause === 'absent' ? ' Where it may be absent, put `{{#if}}` round its use.' : '';
    throw new DatasheetError('bad-template', error.message + hint, place);
  }
}

function printableValue(value: unknown, name: string): string | Markup {
  if (value === null || value === undefined) throw new LookupError(noValueMessage(name), { cause: 'absent' });
  if (value instanceof Markup) return value;
  // The dataset's contact and URL come from the maintainer, not the corpus, so they become links.
  if (name === 'dataset.contact' || name === 'dataset.url') return new Markup(link(String(value), String(value)));
  if (name === 'dataset.authors' && Array.isArray(value)) return listed(value.map((author) => author.name));
  if (typeof value !== 'object') return String(value);
  if (!Array.isArray(value))
    throw new LookupError(
      `\`${name}\` is several figures. Add one of ${listed(
        Object.keys(value).map((key) => `.${key}`),
        { joiner: 'or' },
      )}.`,
    );
  if (value.some(isFields))
    throw new LookupError(`\`${name}\` is rows. Use \`{{table ${name}}}\` or \`{{#each ${name}}}\`.`);
  return value.join(', ');
}
