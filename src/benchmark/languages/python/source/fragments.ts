// Reads lines taken from a diff. They may start or end in the middle of a statement, so no parser accepts them.

import type { Fragment } from '../../../run/source-reader.ts';

const STRING = String.raw`(?:\b[bfru]{1,2})?(?:"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*')`;
/** A comment, a docstring, or strings that Python joins because they stand side by side. */
const NOT_CODE = new RegExp(
  String.raw`(#.*|(?<![(,=[]\s*)^[ \t]*[ru]?(?:"""[^]*?"""|'''[^]*?'''))|${STRING}(?:[\s\\]*${STRING})*`,
  'gim',
);
const PLACEHOLDER = /%(?:\(\w+\))?[-#0+]*\d*(?:\.\d+)?[sdrfgi]|\{[^{}]*\}/;
const ERROR_START = /\b(?:raise +[\w.]+|\w*(?:Error|Exception|Warning)|warn(?:ing)?|error|fail)\($/;

export function readFragment(lines: string): Fragment {
  const strings: Fragment['strings'] = [];
  let code = '';
  let at = 0;
  for (const { 0: text, 1: prose, index } of lines.matchAll(NOT_CODE)) {
    code += lines.slice(at, index);
    at = index + text.length;
    if (prose !== undefined) continue;
    const before = code.slice(-200).replace(/(\b(_|gettext(_lazy)?)\()?\s*$/, '');
    const isError = ERROR_START.test(before.trimEnd()) || /\b\w*(msg|message) *=[\s(]*$/i.test(before);
    strings.push({ parts: stringValue(text).split(PLACEHOLDER), isError });
    code += '""';
  }
  code += lines.slice(at);
  return { code, strings, defined: definedNames(code), used: usedNames(code) };
}

function stringValue(strings: string): string {
  const bodies = (strings.match(new RegExp(STRING, 'gi')) ?? []).map((each) =>
    each.replace(/^\w*("""|'''|"|')(.*)\1$/s, '$2'),
  );
  // Dropping the backslash also turns a test's pattern back into the text that it matches.
  return bodies.join('').replace(/\\([nt]|\W)/g, (_, escaped: string) => (/[nt\n]/.test(escaped) ? ' ' : escaped));
}

/** Python calls its special methods, so nobody has to be told their names. */
function definedNames(code: string): string[] {
  const parameters = captured(code, /\bdef +\w+\(((?:[^()]|\([^()]*\))*)/g).join(',');
  return [
    ...captured(code, /\b(?:def|class) +(\w+)/g),
    ...captured(code, /^(\w+) *(?::[^=\n]+)?=(?!=)/gm),
    ...captured(code, /^[ \t]+([A-Z][A-Z\d_]+) += /gm),
    ...captured(code, /\b(?:self|cls)\.(\w+) *(?::[^=\n]+)?=(?!=)/g),
    ...captured(parameters, /(?:^|,)\s*(\w+) *(?::[^=,]+)?=/g),
  ].filter((name) => !/^__\w+__$/.test(name));
}

/** Lists the attributes, keywords and imported names. Any other name in a test is its own, or built in. */
function usedNames(code: string): string[] {
  const imported = captured(code, /\bimport +(\([^)]*|.*)/g).join(' ');
  const ownVariables = new Set(captured(code, /^[ \t]*(\w+) += /gm));
  return [
    ...captured(code, /(?<!\bself)\.(\w+)/g),
    ...captured(code, /[(,]\s*(\w+)=(?!=)/g),
    ...captured(imported, /(\w+)/g),
    // The import of a name may be outside these lines.
    ...captured(code, /(?<![.\w]|\bdef |\bclass )(\w+)[(,)]/g).filter(
      (name) => !ownVariables.has(name) && /^[A-Z]|_/.test(name),
    ),
  ];
}

function captured(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, group = '']) => group);
}
