import type { Dataset } from '../../dataset/open.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { readErrata } from '../../dataset/storage/formats/errata.ts';
import { namedIn } from '../../dataset/storage/formats/errata-ids.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { counted, didYouMean, listed, quoted } from '../../dataset/text/phrases.ts';
import type { RecordResult } from './result-table.ts';

/**
 * Accounts for the results whose ids the corpus lacks. Returns how many of them an erratum lists. Any other is an
 * error, unless a takedown stands: the id may then be one of its records, and a warning counts it without naming it.
 */
export async function checkUnknownIds(
  { source, config }: Dataset,
  results: Iterable<RecordResult>,
  ids: Set<string>,
  areIdsJoined: boolean,
): Promise<{ inErrata: number; findings: Finding[] }> {
  const lacking = [...results].filter(({ id }) => !ids.has(id));
  const errata = lacking.length > 0 ? (await readErrata(source)).entries : [];
  // A result may name a record without its project, or by the ticket at the end of a mined record's id.
  const prefix = areIdsJoined ? /.*\// : /.*?-ticket-/;
  const listedIds = new Set(errata.flatMap(namedIn).flatMap(({ id }) => [id, id.replace(prefix, '')]));
  const unknown = lacking.filter(({ id }) => !listedIds.has(id));
  const inErrata = lacking.length - unknown.length;
  const [first] = unknown;
  if (!first) return { inErrata, findings: [] };

  if (config.removed.length > 0) {
    const message = `${counted(unknown.length, 'id is', 'ids are')} not in the corpus, and not counted. Records were removed on request, and these may be theirs. If that seems too many, check that the results are for this dataset.`;
    return { inErrata, findings: [finding('unknown-ids', message, { file: first.position.file })] };
  }
  const names = listed(
    unknown.map(({ id }) => quoted(id)),
    { limit: 10 },
  );
  const hint = unknown.length === 1 ? didYouMean(first.id, ids) : '';
  throw new DatasheetError(
    'bad-input',
    `The corpus has no record ${names}.${hint} Check that the results are for this version of the dataset, or take ${unknown.length === 1 ? 'that id' : 'those ids'} out.`,
    first.position,
  );
}
