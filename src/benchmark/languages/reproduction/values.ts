import { withoutPaths } from '../toolchain/without-paths.ts';

const MAX_LENGTH = 300;

/**
 * Puts a value on one short line, without the paths and addresses of one machine or one run. `withoutOwn` takes out what
 * only its language knows of.
 */
export function cleanValue(value: string, testText: string, withoutOwn: (value: string) => string): string {
  // A path or a number that the test itself spells out is the same everywhere.
  const unlessWritten = (text: string, other: string): string => (testText.includes(text) ? text : other);
  const cleaned = withoutOwn(
    value.replace(/(?<=^|[\s('"`])\/[\w./-]+\/[\w.-]*/g, (path) => unlessWritten(path, withoutPaths(path, '\0'))),
  )
    .replace(/\b0x[\da-f]{8,}\b/gi, (address) => unlessWritten(address, '<address>'))
    .replace(/\s*\n\s*/g, ' ');
  return cleaned.length > MAX_LENGTH ? `${[...cleaned].slice(0, MAX_LENGTH).join('')}…` : cleaned;
}
