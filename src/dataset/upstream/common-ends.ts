/** Counts the characters with which both texts start. */
export function commonStart(a: string, b: string): number {
  return longestCommon(a, b, (text, from, to) => text.slice(from, to));
}

/** Counts the characters with which both texts end. */
export function commonEnd(a: string, b: string): number {
  return longestCommon(a, b, (text, from, to) => text.slice(text.length - to, text.length - from));
}

/** Searches by halves, since comparing two slices is many times faster than comparing their characters in a loop. */
function longestCommon(a: string, b: string, partOf: (text: string, from: number, to: number) => string): number {
  let [least, most] = [0, Math.min(a.length, b.length)];
  while (least < most) {
    const middle = Math.ceil((least + most) / 2);
    if (partOf(a, least, middle) === partOf(b, least, middle)) least = middle;
    else most = middle - 1;
  }
  return least;
}
