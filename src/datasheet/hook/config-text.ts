import { isDeepStrictEqual } from 'node:util';
import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { parseDocument } from 'yaml';
import { editYaml, type Path } from '../../dataset/config/edit-yaml.ts';
import { editJson } from './edit-json.ts';

/** Another tool's config cannot be edited safely. The message says why, as the end of a sentence. */
export class UneditableConfig extends Error {}

const SYNTAXES = {
  yaml: {
    parse(text: string): unknown {
      const document = parseDocument(text, { merge: true });
      const [error] = document.errors;
      if (error) throw new UneditableConfig(`line ${error.linePos?.[0].line} is not valid YAML`);
      return document.toJS();
    },
    edit(text: string, path: Path, value: unknown): string {
      const edited = editYaml(text, { path, value });
      // A file that lacks its last newline is left so, and so `hook uninstall` restores it exactly.
      return /[^\n]$/.test(text) ? edited.replace(/\n$/, '') : edited;
    },
  },
  json: {
    parse(text: string): unknown {
      const errors: ParseError[] = [];
      const data = parseJson(text, errors, { allowTrailingComma: true });
      if (errors.length > 0) throw new UneditableConfig('it is not valid JSON');
      return data;
    },
    edit: editJson,
  },
};

type Container = Record<string | number, unknown>;

/** The text of another tool's config. An edit is accepted only if it changes the data in the one intended place. */
export class ConfigText {
  readonly #syntax: (typeof SYNTAXES)[keyof typeof SYNTAXES];
  text: string;

  constructor(syntax: keyof typeof SYNTAXES, text: string) {
    this.#syntax = SYNTAXES[syntax];
    this.text = text;
  }

  get(path: Path): unknown {
    return valueAt(this.#syntax.parse(this.text), path);
  }

  /** Returns the items of the list at `path`, or none if no list is there. */
  list(path: Path): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Adds a value that is not there yet, and the maps and lists above it. In a list, it must be the last item. */
  insert(path: Path, value: unknown): void {
    const expected = this.get([]) ?? {};
    const depth = path.findIndex((_, index) => (valueAt(expected, path.slice(0, index + 1)) ?? null) === null);
    const parent = valueAt(expected, path.slice(0, depth));
    if (typeof parent !== 'object' || Array.isArray(parent) !== (typeof path[depth] === 'number')) throw unusual(path);
    const nested = path
      .slice(depth + 1)
      .reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
    (parent as Container)[path[depth] ?? ''] = nested;
    this.#edit(path.slice(0, depth + 1), nested, expected);
  }

  remove(path: Path): void {
    const expected = this.get([]);
    const [parent, key = ''] = [valueAt(expected, path.slice(0, -1)), path.at(-1)];
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete (parent as Container)[key];
    this.#edit(path, undefined, expected);
  }

  #edit(path: Path, value: unknown, expected: unknown): void {
    try {
      this.text = this.#syntax.edit(this.text, path, value);
      if (isDeepStrictEqual(this.get([]) ?? {}, expected)) return;
    } catch {
      // The YAML library throws for a path that leads through an alias.
    }
    throw unusual(path);
  }
}

function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Container | undefined)?.[key], data);
}

function unusual(path: Path): UneditableConfig {
  return new UneditableConfig(`\`${path[0]}\` is not written out as plain maps and lists`);
}
