import { byteAt, CR, LF } from './bytes';

/** Returns the address just past the LF, CR or CRLF at `at`, or 0 if no line ends there. */
export function skipLineEnd(at: usize): usize {
  if (byteAt(at) === CR) return byteAt(at + 1) === LF ? at + 2 : at + 1;
  return byteAt(at) === LF ? at + 1 : 0;
}

export function skipLine(start: usize): usize {
  let at = start;
  while (skipLineEnd(at) === 0) at++;
  return skipLineEnd(at);
}
