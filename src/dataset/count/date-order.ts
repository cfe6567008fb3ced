import { UnreadableDateError } from '../corpus/unreadable-date.ts';
import { combine } from '../records/collector.ts';
import { DATE_ROLES } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import { quoted } from '../text/phrases.ts';
import { showPlace } from '../text/position.ts';
import { type Corpus, countRecords } from './count-records.ts';

/**
 * Finds out whether the corpus writes the day or the month first, by reading all its dates each way. The wrong order
 * fails at the first month above 12. Throws `ambiguous` if both orders work, and another error if neither does.
 */
export async function inferDateOrder(corpus: Corpus, ambiguous: UnreadableDateError): Promise<'dmy' | 'mdy'> {
  // A two-digit year could be in any position, so trying two orders would not settle the date.
  if (!/\d{4}/.test(ambiguous.text)) throw ambiguous;
  const firstErrorWith = (order: 'dmy' | 'mdy'): Promise<UnreadableDateError | undefined> => {
    const config = { ...corpus.config, dates: { ...corpus.config.dates, order } };
    return countRecords({ ...corpus, config, roles: DATE_ROLES }, combine({})).then(
      () => undefined,
      (error) => (error instanceof UnreadableDateError ? error : Promise.reject(error)),
    );
  };
  const dmyError = await firstErrorWith('dmy');
  const mdyError = await firstErrorWith('mdy');
  if (!dmyError && !mdyError) throw ambiguous;
  if (!dmyError || !mdyError) return dmyError ? 'mdy' : 'dmy';
  if (dmyError.text === mdyError.text) throw dmyError;
  const message = `No one order of day and month fits both ${quoted(dmyError.text)} here and ${quoted(mdyError.text)} at ${showPlace(mdyError)}. Write all dates one way; \`dates.order\` says which.`;
  throw new DatasheetError('bad-input', message, dmyError);
}
