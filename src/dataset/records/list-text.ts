/** A list, a tuple or a set as Python prints it, an array as NumPy or a database does, or a vector as R does. */
const BRACKETED = /^(?:\[(.*)\]|c?\((.*)\)|\{(.*)\})$/s;
const QUOTED = /u?'((?:[^'\\]|\\.)*)'|u?"((?:[^"\\]|\\.)*)"/gs;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(00[\da-f]{6})|([nrt\\'"]))/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** A test's name or a path may itself have a comma or a space, so a line is split only if every piece looks like this. */
const ITEM = { tests: /^(test_|[\w./\\-]+(::|\.\w))/, paths: /\.\w+$/, commits: /./ };

/** Reads the items of a list role from its text: a printed list, or items on lines or between separators. */
export function itemsIn(text: string, name: keyof typeof ITEM): string[] {
  const [bracketed, ...insides] = BRACKETED.exec(text) ?? [];
  const inside = bracketed === undefined ? text : insides.join('');
  if (/^[\s,]*$/.test(inside.replace(QUOTED, ''))) return jsonList(text) ?? quotedItems(inside);
  // DuckDB and PostgreSQL quote only the items that need it.
  return (bracketed === undefined ? text.split('\n') : pieces(inside, /,/))
    .flatMap((line) => itemsOfLine(line.trim(), name))
    .flatMap((item) => (item.replace(QUOTED, '') === '' ? quotedItems(item) : item));
}

/** Reads a JSON list of texts. `quotedItems` would misread the escapes that JSON has and Python lacks. */
export function jsonList(text: string): string[] | undefined {
  try {
    return text.startsWith('[') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function quotedItems(text: string): string[] {
  return Array.from(text.matchAll(QUOTED), ([, single, double = '']) =>
    (single ?? double).replace(ESCAPE, (_, x, u, wide, sign) =>
      sign ? (CONTROLS[sign] ?? sign) : String.fromCodePoint(Number.parseInt(x ?? u ?? wide, 16)),
    ),
  );
}

function itemsOfLine(line: string, role: keyof typeof ITEM): string[] {
  if (/^[^,;|\s]+$/.test(line)) return [line];
  const splits = [/[,;|\s]/, /[,;|]/].map((separator) => pieces(line, separator));
  return splits.find((items) => items.every((item) => ITEM[role].test(item))) ?? [line];
}

/** Splits a text at each separator that is outside brackets and outside a quoted item. */
function pieces(text: string, separator: RegExp): string[] {
  const found = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/(?<![^\s,;|])(['"])(?:(?!\1)[^\\]|\\.)*\1|./gs)) {
    if (token === '[' || token === '(') depth++;
    if (token === ']' || token === ')') depth--;
    if (depth <= 0 && token.length === 1 && separator.test(token)) found.push('');
    else found[found.length - 1] += token;
  }
  return found.map((piece) => piece.trim()).filter(Boolean);
}
