import { withCommas } from './phrases.ts';

/**
 * Rounds half up as the integers behind a fraction would. A double holds 0.285 as 0.28499…98;
 * fifteen digits drop that error and keep every real difference.
 */
function roundedUnits(value: number, digits: number): number {
  const scaled = Math.abs(value) * 10 ** digits;
  return Math.sign(value) * (Number.isInteger(scaled) ? scaled : Math.floor(Number(scaled.toPrecision(15)) + 0.5));
}

export function formatNumber(value: number, digits = 0): string {
  return withCommas((roundedUnits(value, digits) / 10 ** digits).toFixed(digits));
}

/** A share that is not zero never prints as 0%, nor one short of the whole as 100%. */
export function formatPercent(share: number, digits = 0): string {
  const units = roundedUnits(share, digits + 2);
  const whole = 10 ** (digits + 2);
  const show = (count: number): string => `${formatNumber(count / 10 ** digits, digits)}%`;
  if (units === 0 && share > 0) return `<${show(1)}`;
  if (units === whole && share < 1) return `>${show(whole - 1)}`;
  return show(units);
}

/** 1.2M. Decimals that are zero are left out. */
export function formatCompact(value: number, digits = 1): string {
  const scaled = (power: number): number => roundedUnits(value / 1000 ** power, digits) / 10 ** digits;
  const power = [0, 1, 2, 3].find((each) => Math.abs(scaled(each)) < 1000) ?? 4;
  return withCommas(scaled(power)) + ['', 'K', 'M', 'B', 'T'][power];
}
