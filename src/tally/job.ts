import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import type { Collector } from '../model/collector.ts';
import { keyOf } from '../source/cache.ts';

/** A collector as plain data: all that another thread or machine needs to make the same one. */
export interface Job {
  settings: Omit<Config, 'placeOf'>;
  recipe: unknown;
}

export type Cook = (recipe: never, config: Config) => Promise<Collector<unknown, unknown>>;

/** One file's records, as a collector's state. */
export interface FileTally<State = unknown> {
  state: State;
  digest: string;
}

/** What came of a file that was tallied elsewhere. A fault is only its message: the file is read again here to report it. */
export type Delivery = { file: CorpusFile } & ({ tally: FileTally } | { fault: string });

/** Tallies whole files of a folder somewhere else, in any order. */
export type Cluster = (job: Job, root: string, files: CorpusFile[]) => AsyncIterable<Delivery>;

export function jobOf({ placeOf: _, ...settings }: Config, recipe: unknown): Job {
  return { settings, recipe };
}

export async function openJob(
  { settings, recipe }: Job,
  cook: Cook,
): Promise<{ config: Config; collector: Collector<unknown, unknown> }> {
  const config = { ...settings, placeOf: () => ({}) };
  return { config, collector: await cook(recipe as never, config) };
}

/** Leaves out the settings that no collector reads, so that rewording the datasheet keeps the cache. A new one counts. */
export function jobKey({ settings, recipe }: Job): string {
  const { dataset, fields, labels, omit, claims, outputs, embed, removed, licenses, ...read } = settings;
  return keyOf([read, licenses.texts, recipe]);
}
