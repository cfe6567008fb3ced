// The protocol between a command and Spark's executors, whose lines `spark/driver.py` passes back and forth. It is not
// a public format: an executor refuses a task from another build of the tool.

import type { CorpusFile } from '../corpus/files.ts';
import { sizeOnDisk, workTree } from '../git/work-tree.ts';
import { decodeValue, encodeValue } from '../storage/cache/serialize.ts';
import { buildId } from '../storage/package-root.ts';
import { DatasheetError } from '../text/failure.ts';
import { tryCountFile } from './count-file.ts';
import { type Cluster, type CollectorFactory, type FileResult, type Job, openJob } from './job.ts';

export type SparkLines = AsyncIterator<string>;

interface Task {
  build: string;
  root: string;
  file: CorpusFile;
  /** The file's size on the driver. An executor compares it with its own copy, to detect a different file. */
  size: number;
}

/** A value is sent as lines of base64, followed by this line. */
const END = '.';
const LINE_BYTES = 3 << 18;
const STOPPED = 'Spark stopped before every file was counted. Its log has the cause; no output has been changed.';

/** Returns a cluster that sends each pass to the Spark driver as one line of JSON, and reads one result per file. */
export function sparkCluster(send: (line: string) => void, replies: SparkLines): Cluster {
  return async function* (job, root, files) {
    if (files.length === 0) return;
    const tasks = files.map(
      (file): Task => ({ build: buildId(), root, file, size: sizeOnDisk(workTree(root), file.path) }),
    );
    send(JSON.stringify({ action: 'count', job: [...toLines(job)], tasks: tasks.map((task) => JSON.stringify(task)) }));
    for (const _ of files) yield (await fromLines(replies, STOPPED)) as FileResult;
  };
}

/** Runs on a Spark executor. Reads a task and its job from `input`, and yields the file's result as lines. */
export async function* countTask(input: SparkLines, makeCollector: CollectorFactory): AsyncIterable<string> {
  const { build, root, file, size }: Task = JSON.parse((await input.next()).value);
  requireSameBuild(build);
  const { config, collector } = await openJob((await fromLines(input)) as Job, makeCollector);
  const fileResult: FileResult =
    sizeOnDisk(workTree(root), file.path) === size
      ? await tryCountFile({ source: workTree(root), config, collector }, file)
      : {
          file,
          errorMessage: `the executor has no such file in ${root}, or one of another size. Mount the same folder there.`,
        };
  yield* toLines(fileResult);
}

export function requireSameBuild(build: string): void {
  if (build === buildId()) return;
  throw new Error(`The executor has the build ${buildId()}, and the driver has ${build}. Install the same on both.`);
}

export function* toLines(value: unknown): Iterable<string> {
  const bytes = Buffer.concat(encodeValue(value));
  for (let at = 0; at < bytes.length; at += LINE_BYTES) yield bytes.toString('base64', at, at + LINE_BYTES);
  yield END;
}

/** Reads one value. Throws `ifCutShort` if the lines end first. */
export async function fromLines(
  lines: SparkLines,
  ifCutShort = 'The task from Spark is incomplete. Run the job again.',
): Promise<unknown> {
  const parts: Buffer[] = [];
  for (let line = await lines.next(); line.value !== END; line = await lines.next()) {
    if (line.done) throw new DatasheetError('system', ifCutShort);
    parts.push(Buffer.from(line.value, 'base64'));
  }
  return decodeValue(Buffer.concat(parts));
}
