import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import type { Collector } from '../records/collector.ts';
import { keyOf } from '../storage/cache/value-cache.ts';

/** Describes a collector as plain data, from which another thread or a Spark executor can build the same collector. */
export interface Job {
  settings: Omit<Config, 'placeOf'>;
  spec: unknown;
}

export type CollectorFactory = (spec: never, config: Config) => Promise<Collector<unknown, unknown>>;

/** The collector's state after one file's records, and that file's sha256. */
export interface FileCount<State = unknown> {
  state: State;
  digest: string;
}

/**
 * A file's count, or the message of the error that stopped it. Only the message can come back from another thread or
 * machine, so `countRecords` reads a failed file again to get the full error.
 */
export type FileResult = { file: CorpusFile } & ({ count: FileCount } | { errorMessage: string });

/** Counts whole files of the folder `root` on other machines. The results may come in any order. */
export type Cluster = (job: Job, root: string, files: CorpusFile[]) => AsyncIterable<FileResult>;

export function jobOf({ placeOf: _, ...settings }: Config, spec: unknown): Job {
  return { settings, spec };
}

/** Rebuilds the config and the collector that a job describes. */
export async function openJob(
  { settings, spec }: Job,
  makeCollector: CollectorFactory,
): Promise<{ config: Config; collector: Collector<unknown, unknown> }> {
  const config = { ...settings, placeOf: () => ({}) };
  return { config, collector: await makeCollector(spec as never, config) };
}

/**
 * Returns a job's cache key. The key omits the settings that no collector reads, so that rewording the datasheet keeps
 * the cache valid. A newly added setting is part of the key unless it is listed here.
 */
export function jobKey({ settings, spec }: Job): string {
  const { dataset, fields, labels, omit, claims, outputs, embed, removed, compare, licenses, ...relevantSettings } =
    settings;
  return keyOf([relevantSettings, licenses.texts, spec]);
}
