/** The numbers of decimals that an author can ask for. Each is rounded here, so that TeX does no arithmetic. */
export const DIGITS = [0, 1, 2, 3];

/** Writes one TeX group for each text. */
export function groups(texts: string[]): string {
  return texts.map((text) => `{${text}}`).join('');
}
