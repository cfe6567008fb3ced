import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { type InternalOptions, openDataset, requireRecords, resolveMirror, rootOf } from '../dataset/open.ts';
import { type Rebuilt, rebuildAfterEdit } from '../edit/rebuild.ts';
import { sha256 } from '../model/digest.ts';
import type { AboutRecord, Evidence, TestResult } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy, sortedBy } from '../model/order.ts';
import { printable, quoted } from '../model/phrases.ts';
import { projectKey } from '../model/project.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../stored/evidence.ts';
import { Throttled, UnclearRefusal } from '../upstream/fetch-errors.ts';
import { UpstreamError } from '../upstream/repository.ts';
import { Retries, THROTTLED_REMEDY } from '../upstream/retries.ts';
import { type CitedRecord, citedRecords, historyOf } from './cited.ts';
import { interpreters } from './interpreters.ts';
import { replay } from './replay.ts';
import { NO_SANDBOX, requireSandbox } from './sandbox.ts';

export interface VerifyOptions extends BuildOptions {
  sample?: number;
  seed?: string;
  id?: string[];
  python?: string[];
  /** Seconds for one run of a record's tests. */
  timeout: number;
  sandbox: boolean;
  record?: boolean;
}

type Verified = AboutRecord & TestResult;

const NEEDED_ROLES = ['url', 'parent', 'module', 'testFile', 'tests'];

/** The `verify` command: reruns the records' tests, using only the code in their repositories. */
export async function verify(
  rawOptions: VerifyOptions & InternalOptions,
): Promise<{ results: Verified[]; rebuilt?: Rebuilt }> {
  const root = rootOf(rawOptions);
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const dataset = requireRecords(await openDataset(options), '`verify`');
  const records = chooseRecords(await citedRecords(dataset, (role) => NEEDED_ROLES.includes(role)), options);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'corpus-datasheet-')));
  const results = new Map<CitedRecord, Verified>();
  /** The digests of records whose repository may only be throttled. Their SKIP is shown, but not stored. */
  const unclear = new Set<string>();
  let failure: DatasheetError | undefined;
  const report = (notice?: string): void =>
    options.onProgress?.({ task: 'verify', done: results.size, total: records.length, ...(notice && { notice }) });
  const retries = new Retries(report, options.retryDelayMs);

  try {
    const sandbox = options.sandbox ? await requireSandbox(scratch) : NO_SANDBOX;
    const context = {
      scratch,
      sandbox,
      seconds: options.timeout,
      interpreters: interpreters(options.python?.map((path) => (path.includes('/') ? resolve(root, path) : path))),
    };
    const projects = groupBy(records, ({ project }) => projectKey(project));
    const histories = new Map<string, ReturnType<typeof historyOf>>();
    await pLimit(availableParallelism()).map(records, async (record) => {
      if (failure) return;
      const key = projectKey(record.project);
      const history = histories.get(key) ?? historyOf(projects.get(key) ?? [record], dataset.config, options, retries);
      histories.set(key, history);
      const { verdict, reason, interpreter } = await history
        .then(
          (opened) => replay(opened, record, context),
          (error) => {
            if (error instanceof UnclearRefusal) unclear.add(record.digest);
            failure ??= fetchFailure(record.project, error, options);
            throw error;
          },
        )
        .catch(asSkip);
      results.set(record, {
        id: record.id,
        verdict,
        reason: printable(reason),
        interpreter,
        project: record.project,
        digest: record.digest,
      });
      report();
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }

  if (failure) throw failure;
  const inOrder = records.flatMap((record) => results.get(record) ?? []);
  if (!options.record) return { results: inOrder };
  const certain = inOrder.filter(({ digest }) => !unclear.has(digest));
  if (certain.length > 0) await saveVerdicts(root, dataset.config.evidence?.verdicts, certain);
  return { results: inOrder, rebuilt: await rebuildAfterEdit(rawOptions) };
}

/** Returns the error that ends the command, if a host is throttling it, or is failing and the SKIP would be stored. */
function fetchFailure(project: string, error: unknown, { record, offline }: VerifyOptions): DatasheetError | undefined {
  if (!(error instanceof UpstreamError) || offline) return undefined;
  if (!(error instanceof Throttled || (record && error.kind === 'transient'))) return undefined;
  const remedy = error instanceof Throttled ? THROTTLED_REMEDY : 'Run the command again.';
  return new DatasheetError(
    'network',
    `Fetching from ${project} kept failing (${error.message}), so no verdict was stored. ${remedy} With local clones, pass \`--mirror DIR\`.`,
  );
}

function asSkip(error: unknown): TestResult {
  if (error instanceof UpstreamError)
    return { verdict: 'SKIP', reason: `the repository could not be had: ${error.message}`, interpreter: null };
  throw error;
}

/** Picks the records for `--id` and `--sample`. A sample depends on the seed and the records, not on their order. */
function chooseRecords(all: CitedRecord[], { id: ids = [], sample, seed = '0' }: VerifyOptions): CitedRecord[] {
  const unknown = ids.find((id) => all.every((record) => record.id !== id));
  if (unknown !== undefined)
    throw new DatasheetError(
      'bad-usage',
      `No record has the id ${quoted(unknown)}. \`datasheet explain records\` lists them.`,
    );
  if (all.every(({ role }) => role.tests === undefined)) {
    throw new DatasheetError(
      'bad-config',
      'No record names tests to run. Set `roles.tests` to the column of pytest node ids.',
      { file: 'datasheet.yaml' },
    );
  }
  const named = all.filter(({ id }) => ids.length === 0 || (id !== null && ids.includes(id)));
  const drawn = new Set(sortedBy(named, ({ digest }) => sha256(`${seed}\0${digest}`)).slice(0, sample));
  return named.filter((record) => drawn.has(record));
}

/** Merges the results into verdicts.jsonl. A SKIP never overwrites a stored PASS or FAIL. */
function saveVerdicts(root: string, earlier: Evidence['verdicts'], results: Verified[]): Promise<void> {
  const verdicts = new Map(earlier);
  for (const result of results)
    if (result.verdict !== 'SKIP' || (verdicts.get(result.digest)?.verdict ?? 'SKIP') === 'SKIP')
      verdicts.set(result.digest, result);
  return Transaction.run(root, (transaction) =>
    transaction.write(EVIDENCE_FILES.verdicts, formatEvidence(verdicts.values())),
  );
}
