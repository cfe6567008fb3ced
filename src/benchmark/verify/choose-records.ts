import {
  type Dataset,
  type InternalOptions,
  openDataset,
  requireRecords,
  withoutComparisons,
} from '../../dataset/open.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { listed, quoted } from '../../dataset/text/phrases.ts';
import { type CitedRecord, citedRecords } from '../audit/cited.ts';
import { LANGUAGES } from '../languages/table.ts';

/** The roles that say how a record's tests are run. */
const RUN_ROLES = [
  ...['url', 'parent', 'module', 'testFile', 'tests', 'passToPass', 'patch', 'testPatch'],
  ...['granularity', 'source', 'sourceAfter'],
];

/**
 * Opens the dataset for a `command` that runs tests, and reads its records. Throws if they all cite projects and none
 * names a test, unless the command `allowsNoTests`.
 */
export async function runnableRecords(
  options: BuildOptions & InternalOptions,
  command: string,
  moreRoles: string[] = [],
  { allowsNoTests = false } = {},
): Promise<{ dataset: Dataset; records: CitedRecord[] }> {
  const dataset = withoutComparisons(requireRecords(await openDataset(options), `\`${command}\``));
  const records = await citedRecords(dataset, (role) => RUN_ROLES.includes(role) || moreRoles.includes(role));
  if (allowsNoTests || records.some(({ role, loneModule }) => loneModule || role.tests !== undefined))
    return { dataset, records };
  const testIds = LANGUAGES.map(({ words }) => words.testIds);
  throw new DatasheetError(
    'bad-config',
    `No record names tests to run. Set \`roles.tests\` to the column of ${listed(testIds, { joiner: 'or' })}.`,
    { file: 'datasheet.yaml' },
  );
}

/** Returns a function that gives the whole id for one that was typed. That may leave out the project, where only one has it. */
export function idFinder(records: CitedRecord[]): (typed: string) => string | undefined {
  const ids = new Set(records.map(({ id }) => id));
  return (typed) => {
    if (ids.has(typed)) return typed;
    const [id, other] = new Set(records.flatMap((record) => (record.bareId === typed && record.id) || []));
    return other === undefined ? id : undefined;
  };
}

/** Picks the records that `--id` names, or all of them if it names none. */
export function withIds(records: CitedRecord[], typed: string[] = []): CitedRecord[] {
  const findId = idFinder(records);
  const unknown = typed.find((id) => findId(id) === undefined);
  if (unknown !== undefined)
    throw new DatasheetError(
      'bad-usage',
      `No record has the id ${quoted(unknown)}. \`datasheet explain records\` lists them.`,
    );
  const ids = new Set(typed.map(findId));
  return records.filter(({ id }) => typed.length === 0 || (id !== null && ids.has(id)));
}
