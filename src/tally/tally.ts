import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { readCorpusFile } from '../corpus/read.ts';
import type { Collector } from '../model/collector.ts';
import type { OnProgress } from '../model/progress.ts';
import type { Entry, Role } from '../model/record.ts';
import type { Source } from '../source/source.ts';

export interface Corpus {
  source: Source;
  /** Where the records are, if not in `source`. */
  records?: Source;
  config: Config;
  files: CorpusFile[];
  /** The roles to read. By default, all. */
  roles?: readonly Role[];
  /** Records to pass over, as if they had been taken out. */
  without?: (entry: Entry) => boolean;
  onProgress?: OnProgress;
}

export interface Tallied<Result> {
  result: Result;
  /** Each file's sha256. */
  digests: Map<string, string>;
}

/** One streaming pass: each file gets a state of its own, and the states are merged. */
export async function tally<State, Result>(
  corpus: Corpus,
  collector: Collector<State, Result>,
): Promise<Tallied<Result>> {
  const { records: source = corpus.source, config, files, roles, without, onProgress } = corpus;
  const digests = new Map<string, string>();
  let total = collector.start();
  let done = 0;
  for (const file of files) {
    const state = collector.start();
    const digest = await readCorpusFile(source, file, config, {
      roles,
      record: (entry, position) => (without?.(entry) ? undefined : collector.add(state, entry, position)),
      bytes(count) {
        done += count;
        onProgress?.({ task: 'read', done });
      },
    });
    digests.set(file.path, digest);
    total = collector.merge(total, state);
  }
  onProgress?.({ task: 'read', done, total: done });
  return { result: collector.finish(total), digests };
}
