import { UnreadDate } from '../corpus/unread-date.ts';
import { combine } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { showPlace } from '../model/position.ts';
import { type Corpus, tally } from './tally.ts';

/** The one order of day and month in which every date can be read. A wrong order fails at its first 13. */
export async function settleDateOrder(corpus: Corpus, doubt: UnreadDate): Promise<'dmy' | 'mdy'> {
  // With a year of two digits, the year's place is in doubt too.
  if (!/\d{4}/.test(doubt.text)) throw doubt;
  const faultWith = (order: 'dmy' | 'mdy'): Promise<UnreadDate | undefined> => {
    const config = { ...corpus.config, dates: { ...corpus.config.dates, order } };
    return tally({ ...corpus, config, roles: ['date', 'validated'] }, combine({})).then(
      () => undefined,
      (error) => (error instanceof UnreadDate ? error : Promise.reject(error)),
    );
  };
  const [dayFirst, monthFirst] = [await faultWith('dmy'), await faultWith('mdy')];
  if (!dayFirst && !monthFirst) throw doubt;
  if (!dayFirst || !monthFirst) return dayFirst ? 'mdy' : 'dmy';
  if (dayFirst.text === monthFirst.text) throw dayFirst;
  const message = `No one order of day and month fits both ${quoted(dayFirst.text)} here and ${quoted(monthFirst.text)} at ${showPlace(monthFirst)}. Write all dates one way; \`dates.order\` says which.`;
  throw new DatasheetError('bad-input', message, dayFirst);
}
