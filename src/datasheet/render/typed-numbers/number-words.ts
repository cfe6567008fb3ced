import { formatNumber } from '../../figures/format-numbers.ts';

const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = new Map([
  ['billion', 1e9],
  ['million', 1e6],
  ['thousand', 1e3],
  ['hundred', 100],
]);

export const NUMBER_WORDS = [...UNITS.slice(1), ...TENS, ...SCALES.keys(), 'dozen'];

/**
 * Spells out a number, such as "twenty-one" or "one hundred and five". Fractions and negative numbers stay in digits.
 */
export function toWords(number: number): string {
  if (!Number.isSafeInteger(number) || number < 0) return formatNumber(number, Number.isInteger(number) ? 0 : 1);
  if (number < 20) return UNITS[number] ?? '';
  if (number < 100) return TENS[Math.floor(number / 10) - 2] + (number % 10 > 0 ? `-${UNITS[number % 10]}` : '');
  const [name, scale] = [...SCALES].find(([, size]) => number >= size) as [string, number];
  const rest = number % scale;
  const start = `${toWords(Math.floor(number / scale))} ${name}`;
  if (rest === 0) return start;
  return `${start}${rest < 100 ? ' and' : ''} ${toWords(rest)}`;
}

/** Reads a number that is spelt out, such as "twenty-one" or "two dozen". */
export function fromWords(words: string): number {
  let total = 0;
  let group = 0;
  for (const word of words.toLowerCase().split(/[- ]/)) {
    const scale = word === 'dozen' ? 12 : SCALES.get(word);
    if (scale) group = (group || 1) * scale;
    else group += TENS.includes(word) ? 10 * (TENS.indexOf(word) + 2) : Math.max(0, UNITS.indexOf(word));
    if (scale && scale >= 1e3) {
      total += group;
      group = 0;
    }
  }
  return total + group;
}
