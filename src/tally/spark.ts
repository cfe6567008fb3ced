// Both ends of what `spark/driver.py` carries. It is private: each end refuses another build of the tool.

import { decodeValue, encodeValue } from '../cache/serialize.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { DatasheetError } from '../model/failure.ts';
import { buildId } from '../source/package-root.ts';
import { sizeOnDisk, workTree } from '../source/work-tree.ts';
import { tryTallyFile } from './file.ts';
import { type Cluster, type CollectorFactory, type FileResult, type Job, openJob } from './job.ts';

export type Lines = AsyncIterator<string>;

interface Task {
  build: string;
  root: string;
  file: CorpusFile;
  /** As the driver sees the file. */
  size: number;
}

/** A value is lines of base64, and then this. */
const END = '.';
const LINE_BYTES = 3 << 18;

/** Asks the driver for a pass with one line of JSON, and gets one value back for each file. */
export function sparkCluster(ask: (line: string) => void, replies: Lines): Cluster {
  return async function* (job, root, files) {
    if (files.length === 0) return;
    const tasks = files.map(
      (file): Task => ({ build: buildId(), root, file, size: sizeOnDisk(workTree(root), file.path) }),
    );
    ask(JSON.stringify({ job: [...toLines(job)], tasks: tasks.map((task) => JSON.stringify(task)) }));
    for (const _ of files) yield (await fromLines(replies)) as FileResult;
  };
}

/** An executor's part: a task and its job come in, and that file's tally goes out. */
export async function* tallyTask(input: Lines, makeCollector: CollectorFactory): AsyncIterable<string> {
  const { build, root, file, size }: Task = JSON.parse((await input.next()).value);
  if (build !== buildId()) throw new Error(`This executor has the build ${buildId()}, and the driver has ${build}.`);
  const { config, collector } = await openJob((await fromLines(input)) as Job, makeCollector);
  const delivery: FileResult =
    sizeOnDisk(workTree(root), file.path) === size
      ? await tryTallyFile({ source: workTree(root), config, collector }, file)
      : {
          file,
          fault: `the executor has no such file in ${root}, or one of another size. Mount the same folder there.`,
        };
  yield* toLines(delivery);
}

function* toLines(value: unknown): Iterable<string> {
  const bytes = Buffer.concat(encodeValue(value));
  for (let at = 0; at < bytes.length; at += LINE_BYTES) yield bytes.toString('base64', at, at + LINE_BYTES);
  yield END;
}

async function fromLines(lines: Lines): Promise<unknown> {
  const parts: Buffer[] = [];
  for (let line = await lines.next(); line.value !== END; line = await lines.next()) {
    if (line.done)
      throw new DatasheetError(
        'system',
        'Spark stopped before every file was tallied. Its log has the cause; no output has been changed.',
      );
    parts.push(Buffer.from(line.value, 'base64'));
  }
  return decodeValue(Buffer.concat(parts));
}
