import type { Config } from '../../dataset/config/config.ts';
import { type ListRole, listOf } from '../../dataset/corpus/list-roles.ts';
import { R_MISSING } from '../../dataset/corpus/roles.ts';
import type { Dataset } from '../../dataset/open.ts';
import { bareId } from '../../dataset/records/bare-id.ts';
import { collectItems } from '../../dataset/records/collector.ts';
import { type AboutRecord, recordDigests } from '../../dataset/records/evidence.ts';
import { isLoneModule } from '../../dataset/records/lone-module.ts';
import { withoutCredentials } from '../../dataset/records/project.ts';
import { type Entry, normalizedName } from '../../dataset/records/record.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import { History } from '../../dataset/upstream/history.ts';
import type { Retries } from '../../dataset/upstream/retries.ts';
import { computeFigures } from '../../datasheet/for-benchmark.ts';
import { statementOf } from './fairness/statement.ts';
import type { FixDiff } from './fix-diff.ts';

/** What a record holds in place of a project, if it is a module on its own. */
export interface LoneModule {
  name: string;
  language?: string;
  before: string;
  after: string;
  /** The text of its test file. */
  tests?: string;
}

/** The parts of a record that can be checked against its repository. */
export interface CitedRecord extends AboutRecord {
  /** The id without its project, where it is joined from both. */
  bareId?: string;
  /** The fix or, if `patchDigest` is set, the state before it. Empty for a module on its own. */
  commit: string;
  loneModule?: LoneModule;
  /** For a record with the role `commits` and no patch: all of those commits, and `commit`. */
  commits?: string[];
  /** The items of the role `paths`. */
  paths: string[];
  /** Set for a record that holds the diff of its commit's source files. */
  fixDiff?: FixDiff;
  /** The items of the role `tests`. */
  tests: string[];
  /** The items of the role `passToPass`. Absent if the record has no such list, which is not the same as an empty one. */
  passToPass?: string[];
  role: Entry['role'];
  /** The text that `tasks` hands out. Set only if the role `spec` is kept. */
  statement?: string;
  /**
   * The commit's date as the record writes it. Absent if the record's date is of something else, like a pull request.
   */
  committedAt?: string;
  /** The role `authored` as the record writes it. */
  authoredAt?: string;
}

/** Picks the fields that a caveat or a verdict must store to be found again. */
export function aboutRecord({ id, project, digest, patchDigest }: AboutRecord): AboutRecord {
  return { id, project, digest, ...(patchDigest !== undefined && { patchDigest }) };
}

const COMMIT_ID = /^[\da-f]{7,64}$/i;

/**
 * Reads every record, with only the roles that `keepsRole` accepts. A record that names no project or commit id, and is
 * no module on its own, is an error, or with `skipsUncited` is left out.
 */
export async function citedRecords(
  dataset: Dataset,
  keepsRole: (role: string) => boolean,
  { skipsUncited = false } = {},
): Promise<CitedRecord[]> {
  const collector = collectItems((entry, position): CitedRecord | undefined => {
    const { fields, role, columns } = entry;
    const loneModule = loneModuleOf(entry, position);
    const { id = null, project = '', commit = '' } = loneModule ? { id: role.id } : role;
    if (!loneModule && (escapesFolder(project) || !COMMIT_ID.test(commit))) {
      if (skipsUncited) return undefined;
      const orModule = project
        ? ''
        : ' A module on its own needs `module`, `source_before` and `source_after` instead.';
      throw new DatasheetError(
        'bad-input',
        `This record must name a project and a commit id, and has ${quoted(project)} and ${quoted(commit)}.${orModule} Mend it, or set \`roles\`.`,
        position,
      );
    }
    const [column = ''] = columns.date ?? [];
    const committedAt = role.date && /commit/i.test(column) ? String(fields[column] ?? role.date) : undefined;
    const authoredAt = role.authored && String(fields[columns.authored?.[0] ?? ''] ?? role.authored);
    const kept = Object.fromEntries(Object.entries(role).filter(([name]) => keepsRole(name)));
    const digests = recordDigests(entry);
    const items = (name: ListRole): string[] =>
      ((kept[name] && listOf(entry, name)) || []).map((item) => String(item ?? '')).filter((item) => item.trim());
    const commits =
      commit && kept.commits && !digests.patchDigest ? commitIds([...items('commits'), commit], position) : undefined;
    const hasPassToPass = keepsRole('passToPass') && (role.passToPass || listOf(entry, 'passToPass')?.length === 0);
    const lists = {
      commits,
      paths: items('paths'),
      tests: items('tests'),
      passToPass: hasPassToPass ? items('passToPass') : undefined,
    };
    return {
      id,
      bareId: bareId(entry),
      project,
      ...digests,
      commit: commit.toLowerCase(),
      loneModule,
      ...lists,
      fixDiff: fixDiffOf(entry),
      role: kept,
      statement: keepsRole('spec') ? statementOf(entry)?.text : undefined,
      committedAt,
      authoredAt,
    };
  });
  return (await computeFigures(dataset, { collector })).extra;
}

/** Whether a record has tests by which a fix could be graded. */
export function hasTests({ fields, role }: Entry): boolean {
  return role.tests !== undefined || testSourceOf(fields) !== undefined;
}

function testSourceOf(fields: Entry['fields']): unknown {
  const tests = Object.entries(fields).find(([column]) => normalizedName(column) === 'testsource')?.[1] ?? '';
  return typeof tests === 'string' && ['', R_MISSING].includes(tests.trim()) ? undefined : tests;
}

function loneModuleOf({ fields, role }: Entry, position: Position): LoneModule | undefined {
  if (!isLoneModule(role)) return undefined;
  const { module: name = '', language, source: before = '', sourceAfter: after = '' } = role;
  const tests = testSourceOf(fields);
  if (tests === undefined || typeof tests === 'string') return { name, language, before, after, tests };
  const message = "This record's `test_source` is not text. Give it the whole text of one test file, or leave it out.";
  throw new DatasheetError('bad-input', message, position);
}

function fixDiffOf(entry: Entry): FixDiff | undefined {
  const { fix_diff: diff } = entry.fields;
  if (entry.role.granularity?.toLowerCase() !== 'files' || typeof diff !== 'string') return undefined;
  return { diff, paths: (listOf(entry, 'paths') ?? []).map(String) };
}

function commitIds(items: string[], position: Position): string[] {
  const ids = items.map((item) => item.trim());
  const wrong = ids.find((id) => !COMMIT_ID.test(id));
  if (wrong === undefined) return distinct(ids.map((id) => id.toLowerCase()));
  const message = `This record's commits include ${quoted(wrong)}, which is not a commit id. Mend it, or set \`roles.commits\`.`;
  throw new DatasheetError('bad-input', message, position);
}

/**
 * Opens the history of the project that these records cite, from the mirror or a cached clone. Throws an
 * `UpstreamError` if it is unavailable.
 */
export function historyOf(
  records: [CitedRecord, ...CitedRecord[]],
  config: Config,
  { mirror, offline, githubToken }: BuildOptions,
  retries: Retries,
): Promise<History> {
  const [{ project, role }] = records;
  const url = role.url && withoutCredentials(role.url);
  const commits = distinct(records.flatMap(({ commit, commits }) => commits ?? commit));
  return History.open({ project, url, config, mirror, offline, githubToken, retries }, commits);
}
