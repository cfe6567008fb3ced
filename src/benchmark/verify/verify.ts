import { type InternalOptions, resolveMirror, rootOf } from '../../dataset/open.ts';
import type { AboutRecord } from '../../dataset/records/evidence.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import type { WriteLockOptions } from '../../dataset/storage/write/write-lock.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { sortedBy } from '../../dataset/text/order.ts';
import { printable } from '../../dataset/text/phrases.ts';
import { UnclearRefusal } from '../../dataset/upstream/fetch-errors.ts';
import type { Rebuilt } from '../../datasheet/for-benchmark.ts';
import { aboutRecord, type CitedRecord } from '../audit/cited.ts';
import { LANGUAGES } from '../languages/table.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import { skip } from '../run/verdict.ts';
import { runnableRecords, withIds } from './choose-records.ts';
import { NO_ENVIRONMENT, type Replayed, replay } from './replay.ts';
import { runRecords } from './run-records.ts';
import { saveVerdicts } from './save-verdicts.ts';

export interface VerifyOptions extends BuildOptions, RunnerOptions, WriteLockOptions {
  sample?: number;
  seed?: string;
  id?: string[];
  record?: boolean;
  json?: boolean;
}

export type Verified = AboutRecord & Replayed;

/** The `verify` command: reruns the records' tests, on code from their repositories. */
export async function verify(
  rawOptions: VerifyOptions & InternalOptions,
): Promise<{ results: Verified[]; rebuilt?: Rebuilt }> {
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const { dataset, records } = await runnableRecords(options, 'verify');
  /** The digests of records whose repository may only be throttled. Their SKIP is shown, but not stored. */
  const unclear = new Set<string>();
  const about = (record: CitedRecord, replayed: Replayed): Verified => ({
    ...aboutRecord(record),
    ...replayed,
    reason: printable(replayed.reason),
  });
  const results = await runRecords(sampleOf(withIds(records, options.id), options), {
    task: 'verify',
    config: dataset.config,
    options,
    runner: runnerSettings(options, LANGUAGES, rootOf(options)),
    needsEveryHost: options.record,
    run: async (runner, history, record) => about(record, await replay(runner, history, record, options.timeout)),
    skip(record, reason, error) {
      if (error instanceof UnclearRefusal) unclear.add(record.digest);
      return about(record, { ...skip(reason), ...NO_ENVIRONMENT });
    },
  });
  if (!options.record) return { results };
  const certain = results.filter(({ digest }) => !unclear.has(digest));
  return { results, rebuilt: await saveVerdicts(certain, rawOptions) };
}

/** Picks the records for `--sample`. A sample depends on the seed and the records, not on their order. */
function sampleOf(records: CitedRecord[], { sample, seed = '0' }: VerifyOptions): CitedRecord[] {
  const drawn = new Set(sortedBy(records, ({ digest }) => sha256(`${seed}\0${digest}`)).slice(0, sample));
  return records.filter((record) => drawn.has(record));
}
