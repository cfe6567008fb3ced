// Valid code that @lezer/javascript rejects, and what to parse in its place.

const blank = (text: string): string => text.replace(/./g, ' ');

/**
 * Each replacement has the length of what it replaces. The patterns also match inside strings and comments, so none
 * changes where one of those ends.
 */
const GAPS: [RegExp, (match: string) => string][] = [
  // catch (error: unknown)
  [/:(?<=\bcatch ?\([\w$]+:) ?\w+(?=\))/g, blank],
  // (value): value is Type =>
  [/(?<=\): )(?:asserts )?[\w$]+ is (?=\S)/g, blank],
  // let name!: Type
  [/!(?<=\b(?:let|var) [\w$]+!)(?=:)/g, blank],
  // job.flags! |= 1
  [/!(?<=[\w$)\]]!)(?= [-+*/%&|^?<>]*= )/g, blank],
  // export { type Name }
  [/\bexport \{[^{}]*\}/g, (group) => group.replace(/(?<=[{,\n]\s*)type (?!as\b)[\w$]+(?: as [\w$]+)?,?/g, blank)],
  // A statement that starts with `!`, after one without a semicolon.
  [/!(?<=^[ \t]*!)(?!=)/gm, () => '~'],
  // import name = require('name')
  [/\bimport(?= [\w$]+ = )/g, () => 'const '],
  // import('name', options), and typeof import('name')
  [/\bimport(?=\([^()]*,)/g, () => 'impor_'],
  [/\btypeof (?=import\()/g, blank],
  // [a.b, c[0]] = pair, and (name as Type) += 1
  [/=(?<=^[ \t]*;?\[[^=\n]*[.[][^=\n]*\] =)(?=\s)/gm, () => ','],
  [/(?<=\) )[-+|&]?=(?<=^[ \t]*;?\([^=\n]* as [^=\n]*=)(?=\s)/gm, (operator) => ','.padEnd(operator.length)],
  // method(this), and function (this, key)
  [
    /\bthis(?<=(?:\bfunction ?[\w$]*|^[ \t]*(?!(?:if|for|while|switch|with)\b)[\w$]+)\(this)(?=(?:, [^()\n]*)?\) \{)/gm,
    () => 'thi_',
  ],
  // [first: Type, ...rest: Type[]], and [Type, Type?]
  [/(?<=\[(?:[^[\]\n]*, )?\.\.\.)[\w$]+: (?=\w)/g, blank],
  [/\?(?<=[\w\])>]\?)(?=[\],]|: \w+\])/g, blank],
  // [index: number]: Type, in a class
  [/:(?<=^[ \t]*\[\w+:) \w+(?=\]: )/gm, blank],
  // A call signature with type parameters: <Type>(value: Type): Type
  [/<(?<=^[ \t]*<)\s*[A-Z][\w\s,.<>[\]=|&]*?>(?=\()/gm, blank],
  // async <Type>(value: Type) =>
  [/\basync(?= <[A-Z])/g, blank],
  // Braces in JSX that hold only comments. A number takes the place of a space, or of a comment's first character.
  [/\{(?=\/\*)(?<=^(?:[ \t]*|(?:(?!\/\/)[^\n])*[>}] ?)\{)\/\*[^*](?=(?:(?!\*\/).)*\*\/\})/gms, () => '{0/*'],
  [/\{(?<=(?:^[ \t]*|>)\{)\s+(?:(?:\/\/.*\n|\/\*.*\*\/)\s*)+ \}/gm, (braces) => `${braces.slice(0, -2)}0}`],
  // A property named `extends`.
  [/\bextends(?=\??: )/g, () => 'extend_'],
  // An object with a long list of names, which the parser gives up telling from a pattern. No pattern has a number.
  [
    /(?<=(?:\bdefault|\breturn|=) \{\s*)[\w$]{3,}(?=,(?:\s*[\w$]+(?:: [\w$]+)?,){20})/g,
    (name) => '_:0'.padEnd(name.length),
  ],
];

/** Returns a text of the same length and the same statements, which the grammar is likelier to accept. */
export function withoutGaps(text: string): string {
  return GAPS.reduce((rest, [pattern, replace]) => rest.replace(pattern, replace), text);
}
