/** Matches the whole entry for a binary file whose data the patch leaves out. `diff -u` writes only its last line. */
const BINARY_STUB =
  /(?<=^|\n)(diff --git [^\n]*\n(?:(?:old|new|deleted|index|(?:dis)?similarity|rename|copy) [^\n]*\n)*)?Binary files ([^\n]*) and ([^\n]*) differ\r?\n/g;

/** Restores the last line's newline, which a table cell often loses and git requires. */
export function withFinalNewline(patch: string): string {
  return patch.endsWith('\n') ? patch : `${patch}\n`;
}

/** Drops the entries that only say "Binary files differ", for which git would refuse the whole patch. */
export function withoutBinaryStubs(patch: string): string {
  return withFinalNewline(patch).replace(BINARY_STUB, '');
}

/** Lists the entries that only say "Binary files differ", each as git writes it. */
export function binaryStubs(patch: string): string[] {
  return Array.from(withFinalNewline(patch).matchAll(BINARY_STUB), ([entry, header, from, to]) =>
    header ? entry : `diff --git ${from} ${to}\nindex 1..2\n${entry}`,
  );
}

/** Lists the `-p` options to try. Without git's `a/` and `b/`, a path may or may not start with an extra folder. */
export function stripOptions(patch: string): string[] {
  return /^(diff --git "?a\/|--- "?a\/|\+\+\+ "?b\/)/m.test(patch) ? ['-p1'] : ['-p0', '-p1'];
}

/** A hunk's header, and its lines up to the next hunk or file. */
const HUNK = /^(@@ -\d+(?:,(\d+))? \+\d+)(?:,(\d+))?( @@[^\n]*\n)((?:(?!--- [^\n]*\n\+\+\+ )[-+ \\][^\n]*(?:\n|$))+)/gm;

/** Corrects each hunk whose header counts too few added lines. git would apply it, and leave out the rest without a word. */
export function withAddedLinesCounted(patch: string): string {
  return patch.replace(HUNK, (hunk, start, oldCount = '1', newCount = '1', end, body: string) => {
    const count = (marks: string): number =>
      body.split('\n').filter((line) => line && marks.includes(line.charAt(0))).length;
    const isShort = count(' -') === Number(oldCount) && count(' +') > Number(newCount);
    return isShort ? `${start},${count(' +')}${end}${body}` : hunk;
  });
}
