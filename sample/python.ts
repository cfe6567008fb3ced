// Patterns are enough here: the sample's modules hold only plain top-level functions.
const FUNCTION = /^def (\w+)\(.*\n(?:\n* .*\n)+/gm;

/** Each top-level function's exact text, by name. */
export function functionsOf(source: string): Map<string, string> {
  return new Map([...source.matchAll(FUNCTION)].map(([text, name = '']) => [name, text]));
}

export function changedFunctions(before: string, after: string): string[] {
  const earlier = functionsOf(before);
  return [...functionsOf(after)].filter(([name, text]) => earlier.get(name) !== text).map(([name]) => name);
}

export function docstringOf(functionText: string): string | undefined {
  return /^def .*\n +"""(.+)"""\n/.exec(functionText)?.[1];
}
