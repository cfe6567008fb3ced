import { withCommas } from '../../dataset/text/phrases.ts';

/**
 * Multiplies by 10^digits and rounds half up, as exact arithmetic would. A double holds 0.285 as 0.28499…98; cutting it
 * to fifteen digits first drops that error and keeps every real difference.
 */
function roundedUnits(value: number, digits: number): number {
  const scaled = Math.abs(value) * 10 ** digits;
  return Math.sign(value) * (Number.isInteger(scaled) ? scaled : Math.floor(Number(scaled.toPrecision(15)) + 0.5));
}

export function formatNumber(value: number, digits = 0): string {
  return withCommas((roundedUnits(value, digits) / 10 ** digits).toFixed(digits));
}

/** Formats a fraction as a percentage. One that would wrongly round to 0% or 100% prints as, say, "<1%" or ">99%". */
export function formatPercent(share: number, digits = 0): string {
  const units = roundedUnits(share, digits + 2);
  const whole = 10 ** (digits + 2);
  const show = (count: number): string => `${formatNumber(count / 10 ** digits, digits)}%`;
  if (units === 0 && share > 0) return `<${show(1)}`;
  if (units === whole && share < 1) return `>${show(whole - 1)}`;
  return show(units);
}

/** Formats a number in short form, such as "1.2M". Trailing zeros are left out, unless `keepZeros`. */
export function formatCompact(value: number, digits = 1, keepZeros = false): string {
  const scaled = (power: number): number => roundedUnits(value / 1000 ** power, digits) / 10 ** digits;
  const power = [0, 1, 2, 3].find((each) => Math.abs(scaled(each)) < 1000) ?? 4;
  const number = keepZeros && power > 0 ? scaled(power).toFixed(digits) : scaled(power);
  return withCommas(number) + ['', 'K', 'M', 'B', 'T'][power];
}
