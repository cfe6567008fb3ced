import { isDeepStrictEqual } from 'node:util';

export type Path = (string | number)[];

/** Another tool's config cannot be edited safely. The message says why, as the end of a sentence. */
export class UneditableConfig extends Error {}

/** A file format whose text can be edited in place. Each edit gives the texts to try, best first. */
export interface ConfigSyntax {
  /** Returns the file's data. Throws `UneditableConfig` if the text is not valid. */
  parse(text: string): unknown;
  insert(text: string, path: Path, value: unknown): Iterable<string>;
  remove(text: string, path: Path): Iterable<string>;
}

type Container = Record<string | number, unknown>;

/** The text of another tool's config. An edit is accepted only if it changes the data in the one intended place. */
export class ConfigText {
  readonly #format: ConfigSyntax;
  text: string;

  constructor(format: ConfigSyntax, text: string) {
    this.#format = format;
    this.text = text;
  }

  get(path: Path): unknown {
    return valueAt(this.#format.parse(this.text), path);
  }

  /** Returns the items of the list at `path`, or none if no list is there. */
  list(path: Path): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Adds a value that is not there yet, and the maps and lists above it. In a list, it must be the last item. */
  insert(path: Path, value: unknown): void {
    const expected = this.#format.parse(this.text) ?? {};
    const depth = path.findIndex((_, index) => (valueAt(expected, path.slice(0, index + 1)) ?? null) === null);
    const parent = valueAt(expected, path.slice(0, depth));
    if (typeof parent !== 'object' || Array.isArray(parent) !== (typeof path[depth] === 'number')) throw unusual(path);
    const nested = path
      .slice(depth + 1)
      .reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
    (parent as Container)[path[depth] ?? ''] = nested;
    this.#accept(this.#format.insert(this.text, path.slice(0, depth + 1), nested), expected, path);
  }

  remove(path: Path): void {
    const expected = this.#format.parse(this.text);
    const [parent, key = ''] = [valueAt(expected, path.slice(0, -1)), path.at(-1)];
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete (parent as Container)[key];
    this.#accept(this.#format.remove(this.text, path), expected, path);
  }

  #accept(candidates: Iterable<string>, expected: unknown, path: Path): void {
    for (const text of candidates) {
      try {
        if (!isDeepStrictEqual(this.#format.parse(text) ?? {}, expected)) continue;
        this.text = text;
        return;
      } catch (error) {
        if (!(error instanceof UneditableConfig)) throw error;
      }
    }
    throw unusual(path);
  }
}

function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Container | undefined)?.[key], data);
}

/** Returns `text` with the characters from `start` to `end` replaced. */
export function spliced(text: string, start: number, end: number, replacement = ''): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function unusual(path: Path): UneditableConfig {
  return new UneditableConfig(`\`${path[0]}\` is not written out as plain maps and lists`);
}
