import { oneLine } from '../../render/markdown/inline.ts';

/** What prints each character that means something to TeX, or that its default fonts show as another. */
const SYMBOLS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '{': '\\{',
  '}': '\\}',
  '#': '\\#',
  $: '\\$',
  '%': '\\%',
  '&': '\\&',
  _: '\\_',
  '^': '\\textasciicircum{}',
  '~': '\\textasciitilde{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\textquotedbl{}',
  '`': '\\textasciigrave{}',
  // A command before these, such as the `\\` that ends a table's row, would take them for its own arguments.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  // This stands for a control character, and LuaTeX refuses to read it.
  '\uFFFD': '?',
};

/** The characters that fonts join into another when they are doubled, as `--` becomes a dash. */
const JOINED_WHEN_DOUBLED = "-,'<>";

/** Writes TeX that prints `value` literally, on one line. */
export function texText(value: string): string {
  const characters = [...oneLine(value).normalize()];
  return characters
    .map((character, index) => {
      const isJoined = character === characters[index + 1] && JOINED_WHEN_DOUBLED.includes(character);
      return texCharacter(character) + (isJoined ? '\\DSapart{}' : '');
    })
    .join('');
}

function texCharacter(character: string): string {
  return SYMBOLS[character] ?? (character <= '~' ? character : `\\DSchar{${character}}{${codePoint(character)}}`);
}

function codePoint(character: string): string {
  return (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
}

/** Writes a formatted number or percentage as TeX that looks the same in text and in mathematics. */
export function texNumber(formatted: string): string {
  return formatted
    .replace(/^[-<>]/, '\\ensuremath{$&}')
    .replaceAll(',', '{,}')
    .replace('%', '\\%');
}

/**
 * Writes one part of a figure's key, such as `[Apache-2.0]`. A key is its parts, joined. No two names give the same
 * part, and the macros make the same part from what the author types.
 */
export function keyPart(name: string): string {
  const escaped = name
    .replace(/[\\{}%#^~[\]]/g, '\\$&')
    // TeX would drop, merge or refuse these.
    .replace(/[\p{Cc}\p{Cs}\u2028\u2029\uFEFF\uFFFD]|(?<= ) /gu, (character) => `\\<${codePoint(character)}>`);
  return `[${escaped}]`;
}
