// What strings and numbers mean to the readers of any language.

/** Whether a string is a version number, and the code before it gives it to a name such as `Version`. */
export function isVersionNumber(codeBefore: string, string: string): boolean {
  const isNamed = /(?<![\w$])_*version_*["']?(?::? string)? *[=:] *$/i.test(codeBefore);
  return isNamed && /^["'`]v?\d+\.\d+[\w.+-]*["'`]$/.test(string);
}

/** Lists what a mutant may have in place of a number. */
export function otherNumbers(code: string): string[] {
  return /^\d+(\.\d+)?$/.test(code) ? [code.replace(/\d+/, (digits) => `${BigInt(digits) + 1n}`)] : [];
}

/** Lists what a mutant may have in place of a string. One with spaces is mostly a message, which tests need not check. */
export function otherStrings(code: string): string[] {
  return /\S\s+\S|\w\s|\s\w/.test(code) ? [] : [code.replace(/("""|'''|"|'|`)/, '$1XX')];
}
