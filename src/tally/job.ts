import { keyOf } from '../cache/value-cache.ts';
import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import type { Collector } from '../model/collector.ts';

/** A collector as plain data: all that another thread or machine needs to make the same one. */
export interface Job {
  settings: Omit<Config, 'placeOf'>;
  spec: unknown;
}

export type CollectorFactory = (spec: never, config: Config) => Promise<Collector<unknown, unknown>>;

/** One file's records, as a collector's state. */
export interface FileTally<State = unknown> {
  state: State;
  digest: string;
}

/** What came of a file that was tallied elsewhere. A fault is only its message: the file is read again here to report it. */
export type FileResult = { file: CorpusFile } & ({ tally: FileTally } | { fault: string });

/** Tallies whole files of a folder somewhere else, in any order. */
export type Cluster = (job: Job, root: string, files: CorpusFile[]) => AsyncIterable<FileResult>;

export function jobOf({ placeOf: _, ...settings }: Config, spec: unknown): Job {
  return { settings, spec };
}

export async function openJob(
  { settings, spec }: Job,
  makeCollector: CollectorFactory,
): Promise<{ config: Config; collector: Collector<unknown, unknown> }> {
  const config = { ...settings, placeOf: () => ({}) };
  return { config, collector: await makeCollector(spec as never, config) };
}

/** Leaves out the settings that no collector reads, so that rewording the datasheet keeps the cache. A new one counts. */
export function jobKey({ settings, spec }: Job): string {
  const { dataset, fields, labels, omit, claims, outputs, embed, removed, licenses, ...read } = settings;
  return keyOf([read, licenses.texts, spec]);
}
