import { BRACKETED, captured, fragmentReader } from '../../syntax/fragments.ts';

const LONG_STRING = String.raw`"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''`;
const STRING = String.raw`(?:\b[bfru]{1,2})?(?:${LONG_STRING}|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*')`;
/** A comment, a docstring, or strings that Python joins because they stand side by side. */
const NOT_CODE = new RegExp(
  String.raw`(#.*|^[ \t]*[ru]?(?="""|''')(?<![(,=[]\s*[ru]?)(?:${LONG_STRING}))|${STRING}(?:[\s\\]*${STRING})*`,
  'gim',
);
const NAME = String.raw`\b(?!(?:and|as|assert|async|await|case|class|def|del|elif|else|except|for|from|global|if|import|in|is|lambda|match|nonlocal|not|or|print|raise|return|while|with|yield)\b)[a-z]\w*`;
/** A line from the middle of a docstring: an example, or two names in a row, which code never has. */
const PROSE = new RegExp(String.raw`^(?:[ \t]*>>> |.*?${NAME} ${NAME}).*`, 'gim');
const PLACEHOLDER = /%(?:\(\w+\))?[-#0+]*\d*(?:\.\d+)?[sdrfgi]/;
/** Nobody has to be told the name of a special method, or of the usual errors for a bad argument. */
const GUESSABLE = /^(__\w+__|(Value|Type|Key|Index|Attribute)Error)$/;
/** The first argument of an error or a warning, or the value of a variable such as `msg`, if it starts with a string. */
const WORDING = new RegExp(
  String.raw`(\b(?:raise +[\w.]+|\w*(?:Error|Exception|Warning)|warn)\(|\b(?:\w+_)?(?:msg|message) *=)\s*(?=(?:\w*\(\s*)?")(?:[^(),\n]|\n\s*(?=[%+.])|${BRACKETED})+,?`,
  'g',
);

export const readFragment = fragmentReader({
  completed: withWholeStrings,
  notCode: NOT_CODE,
  prose: PROSE,
  imports: /^[ \t]*(?:from +\S+ +)?import .*/gm,
  wording: WORDING,
  fixedParts,
  definedNames,
  usedNames,
});

/** Adds the quotes that are missing if the lines start or end inside a string of several lines. */
function withWholeStrings(lines: string): string {
  const [before = '', after] = lines.split('"""', 2);
  if (after === undefined) return lines;
  // Quotes that open a string follow a sign such as `:` or `=`, or only comments at the top of a file.
  const startsInside =
    /^\s*?\n/.test(after) && !/(^|([:(,[+]|[^=]=|\breturn)\s*[bfru]*)$/.test(before.replace(/#.*/g, '').trim());
  const opened = startsInside ? `"""${lines}` : lines;
  return opened.split('"""').length % 2 === 0 ? `${opened}"""` : opened;
}

/** Returns the text of strings that stand side by side, split at their placeholders. */
function fixedParts(strings: string): string[] {
  const bodies = (strings.match(new RegExp(STRING, 'gi')) ?? []).map((each) => {
    const [, prefix = '', , body = ''] = /^(\w*)("""|'''|"|')(.*)\2$/s.exec(each) ?? [];
    // In a raw string, braces are more often part of a pattern or of LaTeX.
    if (/^r$/i.test(prefix)) return body;
    return body
      .replace(/\\[nt\n]/g, ' ')
      .replace(/\\(\W)/g, '$1')
      .replace(/\{[^{}]*\}/g, '%s');
  });
  return bodies.join('').split(PLACEHOLDER);
}

function definedNames(code: string): string[] {
  const parameters = captured(code, /\bdef +\w+\(((?:[^()]|\([^()]*\))*)/g).join(',');
  const inherited = captured(code, /\bsuper\([^()]*\)\.(\w+)/g);
  return [
    ...captured(code, /\b(?:def|class) +(\w+)/g),
    ...captured(code, /^(\w+) *(?::[^=\n]+)?=(?!=)/gm),
    ...captured(code, /^[ \t]+([A-Z][A-Z\d_]+) += /gm),
    ...captured(code, /\b(?:self|cls)\.(\w+) *(?::[^=\n]+)?=(?!=)/g),
    ...captured(parameters, /(?:^|,)\s*(\w+) *(?::[^=,]+)?=/g),
    ...captured(code, /\b([A-Z]\w+Warning)\b/g),
    ...captured(code, /\braise +(?:\w+\.)*([A-Z]\w+)/g),
  ].filter((name) => !GUESSABLE.test(name) && !inherited.includes(name));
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
