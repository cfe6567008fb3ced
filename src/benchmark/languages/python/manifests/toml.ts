import { parse } from 'smol-toml';

type Table = Record<string, unknown>;

/** Parses TOML. A malformed manifest counts as an empty one. */
export function parseToml(text: string): Table {
  try {
    return parse(text);
  } catch {
    return {};
  }
}

/** Returns the table that the keys lead to, or an empty one if anything else is there. */
export function table(value: unknown, ...keys: string[]): Table {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return {};
  const [key, ...rest] = keys;
  return key === undefined ? (value as Table) : table((value as Table)[key], ...rest);
}

export function string(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Returns the strings of an array, or a lone string as a list of one. */
export function strings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** Returns a table's entries, with each value turned into lines. */
export function namedLists(value: unknown, lines: (item: unknown) => string[] = strings): [string, string[]][] {
  return Object.entries(table(value)).map(([name, item]) => [name, lines(item)]);
}
