// To learn whether a file still starts with what a commit has, the whole file must be hashed as git does. A thread does
// that while the command reads the records.

import type { Corpus } from '../../dataset/count/count-records.ts';
import { spareThreads } from '../../dataset/count/spare-threads.ts';
import { Thread } from '../../dataset/count/thread.ts';
import { MIN_BYTES_FOR_THREADS } from '../../dataset/count/worker-pool.ts';
import type { Source } from '../../dataset/git/source.ts';
import { sizeOnDisk } from '../../dataset/git/work-tree.ts';

interface Comparisons {
  thread: Thread;
  /** The thread answers in this order. */
  blobs: { path: string; id: string }[];
  answers: Promise<boolean | undefined>[];
}

const started = new WeakMap<Source, Comparisons>();

/** Starts comparing the corpus's large files with their blobs in HEAD, if the machine has a thread to spare. */
export async function compareAhead({ source, records = source, files, countOptions = {} }: Corpus): Promise<void> {
  const { threads } = countOptions;
  const minBytes = threads === undefined ? MIN_BYTES_FOR_THREADS : 1;
  const paths = files
    .map(({ path }) => path)
    .filter((path) => sizeOnDisk(records, path) >= minBytes && !/\n/.test(path));
  if (paths.length === 0 || (threads ?? spareThreads()) === 0) return;
  // Most runs never start git, so the code that does is loaded only here.
  const { git } = await import('../../dataset/git/git.ts');
  const input = paths.map((path) => `HEAD:./${path}\n`).join('');
  const listing = await git(['cat-file', '--batch-check'], { cwd: records.pathOnDisk?.('.'), input }).catch(() => '');
  const lines = String(listing).split('\n');
  const blobs = paths.flatMap((path, index) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(lines[index] ?? '') ?? [];
    return id ? { path, file: records.pathOnDisk?.(path), id, size: Number(size) } : [];
  });
  if (blobs.length === 0) return;
  const thread = new Thread('blob-hasher', blobs);
  thread.keepAlive(false);
  started.set(records, { thread, blobs, answers: [] });
}

/** Gives what `startsWithBlob` says of a file and a blob, or undefined if `compareAhead` has not compared the two. */
export async function comparedAhead(source: Source, path: string, id: string): Promise<boolean | undefined> {
  const { thread, blobs = [], answers = [] } = started.get(source) ?? {};
  const index = blobs.findIndex((blob) => blob.path === path && blob.id === id);
  if (!thread || index === -1) return undefined;
  while (answers.length <= index) answers.push(thread.answer<boolean | undefined>().catch(() => undefined));
  thread.keepAlive(true);
  return answers[index]?.finally(() => thread.keepAlive(false));
}
