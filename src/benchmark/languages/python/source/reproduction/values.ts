import { basename } from 'node:path';
import { cleanValue } from '../../../reproduction/values.ts';

const TEMPORARY_FOLDER = /[^\s'"(]*\/pytest-of-[^/]*\/pytest-\d+\/[\w.-]*|\/[\w./-]*\/tmp\w{6,8}\b/g;
const READS_CLOCK = /\b(?:now|utcnow|today|time\.time)\(/;
const DATE =
  /\b(?:datetime\.)?(?:Fake)?date(?:time)?\((\d{4}),(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\b(\d{4})-\d\d-\d\d(?:[T ][\d:.]+)?/gi;

/** Returns a function that takes out of a value what belongs to one machine, one run or the hidden test. */
export function valueCleaner(testId: string, testText: string): (value: string) => string {
  const module = basename(testId.replace(/::.*/s, ''), '.py').replace(/\W/g, '.');
  const testNames = new RegExp(String.raw`(?:\w+\.)*(?:<locals>|\b${module})\.(?!py\b)|[\w./]*\b${module}\.py\b`, 'g');
  const withoutOwn = (value: string): string =>
    value
      .replace(testNames, '')
      .replace(/ at 0x[\da-f]+| id='\d+'/gi, '')
      .replace(DATE, (date, year, isoYear) =>
        READS_CLOCK.test(testText) && !testText.includes(year ?? isoYear) ? '<a date that depends on the clock>' : date,
      );
  return (value) => cleanValue(value.replace(TEMPORARY_FOLDER, '<folder>'), testText, withoutOwn);
}
