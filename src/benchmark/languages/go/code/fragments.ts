import { BRACKETED, captured, fragmentReader } from '../../syntax/fragments.ts';
import { SLASH_COMMENT, withoutStartedComment } from '../../syntax/slash-comments.ts';

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|\x60[^\x60]*\x60`;
/** A comment that is no directive, a rune, or strings that `+` joins. */
const NOT_CODE = new RegExp(
  String.raw`(?!\/\/go:)(${SLASH_COMMENT})|'(?:\\.[\da-f]*|[^'\\\n])'|(?:${STRING})(?:\s*\+\s*(?:${STRING}))*`,
  'gi',
);
/** The arguments of an error, a panic or a line of the log, if they start with a string. */
const WORDING = new RegExp(
  String.raw`(\b(?:errors\.New|\w+\.Errorf|panic|log\.\w+)\()\s*(?=(?:fmt\.Sprintf\(\s*)?")(?:[^()]|${BRACKETED})+`,
  'g',
);
const VERB = /%(?:\[\d+\])?[-+#0 ]?[\d*]*(?:\.[\d*]+)?[a-zA-Z]/;
const STRUCT_TAG = /^`\w+:"/;
const KEYWORD =
  /^(break|case|chan|const|continue|default|defer|else|for|func|go|goto|if|import|interface|map|range|return|select|struct|switch|type|var)$/;
/** Nobody has to be told the names that the language and its standard interfaces give. */
const GUESSABLE = /^(_|init|main|String|Error|Unwrap)$/;

export const readFragment = fragmentReader({
  completed: withoutStartedComment,
  notCode: NOT_CODE,
  // A string that ends its line with no comma after it, and no operator before it, is in a list of imports.
  imports: /^[ \t]*(?:import \(|(?:import )?(?:(?!return )[\w.]+ )?"(?<![+=]\s*")(\d+)")[ \t\r]*$/gm,
  wording: WORDING,
  // It decides whether an error wraps another.
  logicInWording: /%w/g,
  fixedParts,
  definedNames,
  usedNames,
});

function fixedParts(strings: string): string[] {
  if (strings.startsWith("'") || STRUCT_TAG.test(strings)) return [];
  const bodies = (strings.match(new RegExp(STRING, 'g')) ?? []).map((each) => {
    const body = each.slice(1, -1);
    return each.startsWith('`') ? body : body.replace(/\\[nrt]/g, ' ').replace(/\\(\W)/g, '$1');
  });
  return bodies.join('').split(VERB);
}

/** A test in the same package can use names that are not exported. */
function definedNames(code: string): string[] {
  return [
    ...captured(code, /^func (?:\([^()]*\) )?(\w+)/gm),
    ...captured(code, /^(?:type|var|const) (\w+)/gm),
    // A field, and a constant or a variable in a list.
    ...captured(code, /^\t(\w+) +[\w*[]/gm),
    ...captured(code, /^\t([A-Z]\w*|err[A-Z]\w*)(?: += |\r?$)/gm),
  ].filter((name) => !KEYWORD.test(name) && !GUESSABLE.test(name));
}

function usedNames(code: string): string[] {
  const variables = captured(code, /(\w+(?:, \w+)*) :=/g).flatMap((list) => list.split(', '));
  const fields = captured(code, /^\t+(\w+) +[\w*[]/gm);
  const own = new Set([...definedNames(code), ...variables, ...fields, ...captured(code, /\bvar (\w+)/g)]);
  return [
    ...captured(code, /\.([A-Za-z_]\w*)/g),
    ...captured(code, /(?<![.\w])([A-Za-z_]\w*)/g).filter((name) => !own.has(name) && !KEYWORD.test(name)),
  ];
}
