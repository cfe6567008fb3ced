import { coveringEntry } from '../../dataset/config/removed.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { Violation } from '../../dataset/promises/promise.ts';
import { keySet } from '../../dataset/records/collector.ts';
import {
  changesSince,
  countChangedRecords,
  ERRATA_FILE,
  type Errata,
  type Erratum,
  readErrata,
} from '../../dataset/storage/formats/errata.ts';
import { namedIn } from '../../dataset/storage/formats/errata-ids.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { shellWord } from '../../dataset/text/phrases.ts';
import { corpusAt, countCommitted, ignoreContentError } from './history.ts';
import { keepsText, type Placeholders } from './kept-text.ts';

/** Reports each erratum of `base` that has been deleted or weakened. */
export async function errataViolations(
  base: CommitSource,
  dataset: Dataset,
  errata: Errata['entries'],
): Promise<Violation<'not-append-only'>[]> {
  const keyOf = ({ date, text, records, changes, added }: Erratum): string =>
    JSON.stringify([date, text, records, changes, added]);
  const byKey = groupBy(errata, keyOf);
  const changed = (await readErrata(base)).entries.filter((erratum) => !byKey.get(keyOf(erratum))?.pop());
  if (changed.length === 0) return [];

  const placeholders = await allowedPlaceholders(base, dataset);
  const unmatched = new Set([...byKey.values()].flat());
  const weakened = changed.filter((published) => {
    const match = [...unmatched].find(
      (now) =>
        keepsFacts(published, now) &&
        keepsIds(published, now, dataset.config.removed) &&
        keepsText(published.text, now.text, placeholders),
    );
    return !(match && unmatched.delete(match));
  });
  // The message does not quote the erratum, whose old text may name a project that has been taken down.
  const show = `git show ${shellWord(`${base.commit.slice(0, 12)}:${base.checkout.prefix}${ERRATA_FILE}`)}`;
  return weakened.map(({ date, line }) => ({
    code: 'not-append-only',
    message: `The erratum ${date ? `of ${date} ` : ''}on line ${line} of ${base.name} has been deleted or altered. Put it back as \`${show}\` prints it. To correct it, add another erratum.`,
    place: { file: ERRATA_FILE },
  }));
}

/** Whether an erratum still has its date, all its changes, and at least its number of records. */
function keepsFacts(published: Erratum, now: Erratum): boolean {
  const count = ({ changes = [], records = 0 }: Erratum): number => countChangedRecords(changes) || records;
  return (
    (published.date === undefined || published.date === now.date) &&
    count(now) >= count(published) &&
    changesSince([published], [now]).length === 0
  );
}

/** Whether an erratum still names all its records, apart from those that `remove` or `redact` may have cleared. */
function keepsIds(published: Erratum, now: Erratum, removed: readonly string[]): boolean {
  const ids = new Set(namedIn(now).map(({ id }) => id));
  // A takedown also clears ids that were listed under its project's earlier name, so after one any id may be gone.
  return removed.length > 0 || namedIn(published).every(({ id }) => ids.has(id) || /@|%40/.test(id));
}

/** Says what `redact` and `remove` may have cleared from an erratum's text. */
async function allowedPlaceholders(base: CommitSource, { config }: Dataset): Promise<Placeholders> {
  const redacted: Placeholders = { '[redacted]': (text) => /^\S+(@|%40|&#\w+;|&commat;)\S+$/.test(text) };
  if (config.removed.length === 0) return redacted;

  const names = await countCommitted(
    base,
    await corpusAt(base, config),
    keySet(({ role }) =>
      coveringEntry(config.removed, role) ? [role.id, role.project].flatMap((name) => name?.toLowerCase() ?? []) : [],
    ),
  ).catch(ignoreContentError);
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const spellings = new Set(
    [...(names ?? [])].flatMap((name) => [name, ...name.split('/')].map((each) => String(wordsOf(each)))),
  );
  const isName = (text: string): boolean => {
    // `remove` leaves some spellings to the maintainer, such as "owner, name" or the name alone.
    if (spellings.has(String(wordsOf(text)))) return true;
    if (/\s/.test(text)) return !text.includes('/') && coveringEntry(config.removed, { project: text }) !== undefined;
    // The id of a record that left before the base cannot be looked up, so any one word that could be an id passes.
    return /\d|\S[_/:#,-]+\S/.test(text) || coveringEntry(config.removed, { project: text }) !== undefined;
  };
  return { ...redacted, '(removed)': isName };
}
