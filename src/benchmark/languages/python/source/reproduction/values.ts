import { basename } from 'node:path';
import { withoutPaths } from '../../../toolchain/without-paths.ts';

const MAX_LENGTH = 300;
const READS_CLOCK = /\b(?:now|utcnow|today|time\.time)\(/;
const DATE =
  /\b(?:datetime\.)?(?:Fake)?date(?:time)?\((\d{4}),(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\b(\d{4})-\d\d-\d\d(?:[T ][\d:.]+)?/gi;

/** Returns a function that takes out of a value what belongs to one machine, one run or the hidden test. */
export function valueCleaner(testId: string, testText: string): (value: string) => string {
  const module = basename(testId.replace(/::.*/s, ''), '.py').replace(/\W/g, '.');
  const testNames = new RegExp(String.raw`(?:\w+\.)*(?:<locals>|\b${module})\.(?!py\b)|[\w./]*\b${module}\.py\b`, 'g');
  // A path, a number or a year that the test itself spells out is the same everywhere.
  const unlessWritten = (text: string, other: string): string => (testText.includes(text) ? text : other);
  return (value) => {
    const cleaned = value
      .replace(/[^\s'"(]*\/pytest-of-[^/]*\/pytest-\d+\/[\w.-]*|\/[\w./-]*\/tmp\w{6,8}\b/g, '<folder>')
      .replace(/(?<=^|[\s('"`])\/[\w./-]+\/[\w.-]*/g, (path) => unlessWritten(path, withoutPaths(path, '\0')))
      .replace(testNames, '')
      .replace(/ at 0x[\da-f]+| id='\d+'/gi, '')
      .replace(/\b0x[\da-f]{8,}\b/gi, (address) => unlessWritten(address, '<address>'))
      .replace(DATE, (date, year, isoYear) =>
        READS_CLOCK.test(testText) && !testText.includes(year ?? isoYear) ? '<a date that depends on the clock>' : date,
      )
      .replace(/\s*\n\s*/g, ' ');
    return cleaned.length > MAX_LENGTH ? `${[...cleaned].slice(0, MAX_LENGTH).join('')}…` : cleaned;
  };
}
