import { type InternalOptions, resolveMirror, rootOf } from '../../dataset/open.ts';
import { type Mutant, mutantsFor, passToPassDigest, type RecordMutants } from '../../dataset/records/evidence.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { asWriter } from '../../dataset/storage/write/as-writer.ts';
import type { WriteLockOptions } from '../../dataset/storage/write/write-lock.ts';
import { printable } from '../../dataset/text/phrases.ts';
import { type Rebuilt, rebuildAfterEdit } from '../../datasheet/for-benchmark.ts';
import { aboutRecord, type CitedRecord } from '../audit/cited.ts';
import { LANGUAGES } from '../languages/table.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import { runnableRecords, withIds } from '../verify/choose-records.ts';
import { runRecords } from '../verify/run-records.ts';
import { type Mutation, mutateRecord } from './mutate-record.ts';
import { saveMutants } from './save-mutants.ts';

export interface MutateOptions extends BuildOptions, RunnerOptions, WriteLockOptions {
  perRecord: number;
  id?: string[];
}

export interface Mutated extends Mutation {
  id: string | null;
  /** Why the record could not be run. Any mutants that it had are kept. */
  skipped?: string;
  /** Set if an earlier run froze the mutants, so that this one did not run them. */
  wasFrozen?: boolean;
}

/** Finished records are saved this often, so that a killed command loses little. Each save reads the corpus. */
const SAVE_MS = 20_000;

/** The `mutate` command: makes and runs the mutants of each record that has none yet, or that `--id` names. */
export async function mutate(
  rawOptions: MutateOptions & InternalOptions,
): Promise<{ results: Mutated[]; rebuilt: Rebuilt }> {
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const { perRecord } = options;
  const root = rootOf(options);
  const { dataset, records: all } = await runnableRecords(options, 'mutate', [], { allowsNoTests: true });
  const { evidence } = dataset.config;
  const records = withIds(all, options.id);
  const frozen = (record: CitedRecord): Mutant[] | undefined => mutantsFor(evidence, record, record.role);
  const isDone = (record: CitedRecord): boolean =>
    !options.id &&
    evidence?.mutants?.get(record.digest)?.perRecord === perRecord &&
    // A record may have had no tests only because the role was not set.
    frozen(record)?.every(({ killedBy }) => killedBy !== undefined || record.tests.length === 0) === true;

  const results = new Map<CitedRecord, Omit<Mutated, 'id'>>();
  const skip = (record: CitedRecord, reason: string): void =>
    void results.set(record, { mutants: frozen(record) ?? [], skipped: printable(reason) });
  const unsaved: RecordMutants[] = [];
  let nextSaveAt = 0;
  const save = (): Promise<void> => saveMutants(unsaved.splice(0), rawOptions);
  await runRecords(
    records.filter((record) => !isDone(record)),
    {
      task: 'mutate',
      config: dataset.config,
      options,
      runner: runnerSettings(options, LANGUAGES, root),
      async run(runner, history, record) {
        const mutation = await mutateRecord(runner, history, record, options);
        if ('verdict' in mutation) return skip(record, mutation.reason);
        results.set(record, mutation);
        const { mutants } = mutation;
        const { id, ...about } = aboutRecord(record);
        unsaved.push({ id, mutants, ...about, passToPassDigest: passToPassDigest(record.role), perRecord });
        if (Date.now() < nextSaveAt) return;
        nextSaveAt = Infinity;
        await asWriter(root, options, save);
        nextSaveAt = Date.now() + SAVE_MS;
      },
      skip,
    },
  ).catch(async (error) => {
    if (unsaved.length > 0) await asWriter(root, options, save);
    throw error;
  });

  return {
    results: records.map((record) => ({
      id: record.id,
      ...(results.get(record) ?? { mutants: frozen(record) ?? [], wasFrozen: true }),
    })),
    rebuilt: await asWriter(root, options, () => save().then(() => rebuildAfterEdit(rawOptions))),
  };
}
