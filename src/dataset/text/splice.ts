/** Returns `text` with the characters from `start` to `end` replaced. */
export function spliced(text: string, start: number, end: number, replacement = ''): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

/** The end of the line that has the character before `offset`, without the newline. */
export function lineEnd(text: string, offset: number): number {
  return `${text}\n`.indexOf('\n', offset - 1);
}
