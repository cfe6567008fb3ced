import { BRACKETED, captured, fragmentReader } from '../../syntax/fragments.ts';
import { SLASH_COMMENT, withoutStartedComment } from '../../syntax/slash-comments.ts';

const INTERPOLATION = String.raw`\$\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const TEMPLATE = String.raw`\x60(?:\\[^]|${INTERPOLATION}|\$(?!\{)|[^\x60\\$])*\x60`;
const STRING = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|${TEMPLATE}`;
/** A slash starts a regular expression where a value is due. Elsewhere it divides. */
const REGEXP = String.raw`\/(?<=(?:[=(,:[!&|?;]|=>|\breturn)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\/`;
/** A comment, a regular expression, or strings that `+` joins. */
const NOT_CODE = new RegExp(String.raw`(${SLASH_COMMENT})|${REGEXP}|(?:${STRING})(?:\s*\+\s*(?:${STRING}))*`, 'g');
const IMPORT =
  /^[ \t]*(?:import\b[\w\s$,*{}]*?|\} from |(?:const|let|var) [\w\s$,:{}]+?= require\()"(\d+)"(?:\)[\w$.]*)?;?/gm;
/** The first argument of an error or a warning, or the value of a variable such as `message`, if it starts with a string. */
const WORDING = new RegExp(
  String.raw`((?:Error|Exception|\bwarn|\bconsole\.\w+)\(|\b(?:msg|message) *=)\s*(?=")(?:[^(),;\n]|(?<=\+)\n|\n(?=\s*\+)|${BRACKETED})+,?`,
  'g',
);
const PLACEHOLDER = new RegExp(`${INTERPOLATION}|%[sdo]`);
const METHOD =
  /^[ \t]+(?:(?:public|static|async|get|set) )*(?!(?:if|for|while|switch|catch|function)\b)([\w$]+)(?:<.*>)?\([^()]*\)(?::.*)? \{/gm;
/** Nobody has to be told the names that the language gives, or the usual errors for a bad argument. */
const GUESSABLE = /^(constructor|toString|valueOf|toJSON|(Type|Range|Syntax)?Error)$/;

export const readFragment = fragmentReader({
  completed: withoutStartedComment,
  notCode: NOT_CODE,
  imports: IMPORT,
  wording: WORDING,
  fixedParts,
  definedNames,
  usedNames,
});

function fixedParts(strings: string): string[] {
  // A test often gives an expected message as a regular expression.
  if (strings.startsWith('/')) return strings.match(/(?<![\\\w])\w+(?: \w+)+/g) ?? [];
  const bodies = (strings.match(new RegExp(STRING, 'g')) ?? []).map((each) => each.slice(1, -1));
  const parts = bodies.join('').split(PLACEHOLDER);
  return parts.map((part) => part.replace(/\\[nrt\n]/g, ' ').replace(/\\(\W)/g, '$1'));
}

function definedNames(code: string): string[] {
  return [
    ...captured(code, /^(?:export (?:default )?)?(?:async )?(?:function\*?|class) ([\w$]+)/gm),
    ...captured(code, /^export (?:const|let|var|enum) ([\w$]+)/gm),
    ...captured(code, /\b(?:exports|prototype|this)\.([\w$]+) *=(?!=)/g),
    ...captured(code, METHOD),
    // An option, by its type or where it is read.
    ...captured(code, /^[ \t]+(?:readonly )?([\w$]+)\?:/gm),
    ...captured(code, /\b(?:options|opts|config)\??\.([\w$]+)(?![\w$(])/g),
    ...captured(code, /\bthrow new (?:\w+\.)*([A-Z]\w+)/g),
  ].filter((name) => !GUESSABLE.test(name));
}

/** Lists the properties, keys and imported names. Any other name in a test is its own, or built in. */
function usedNames(code: string): string[] {
  const imported = (code.match(IMPORT) ?? []).join(' ');
  const own = new Set(captured(code.replace(IMPORT, ''), /\b(?:const|let|var|function|class) ([\w$]+)/g));
  return [
    ...captured(code, /(?<!\.\.)\.([A-Za-z_$][\w$]*)/g),
    ...captured(code, /(?:^|[{,])\s*([A-Za-z_$][\w$]*):/gm),
    ...captured(imported, /([A-Za-z_$][\w$]*)/g),
    // The import of a name may be outside these lines.
    ...captured(code, /(?<![.\w$])([A-Z][\w$]*|[a-z_$][\w$]*(?=\())/g).filter((name) => !own.has(name)),
  ];
}
