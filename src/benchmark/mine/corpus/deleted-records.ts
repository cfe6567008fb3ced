// An erratum need not list the records that it is about: it may be written by hand, or after their deletion was
// committed. So a record that has gone stays out once there is a new erratum. Without one, it is found again.

import { findCheckout, resolveCommit } from '../../../dataset/git/checkout.ts';
import { tryGit } from '../../../dataset/git/git.ts';
import { gitCommit } from '../../../dataset/git/snapshot.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { type Decisions, decisionFinder, saltedDigest, withSalt } from '../../../dataset/storage/formats/decisions.ts';
import { type Erratum, readErrata } from '../../../dataset/storage/formats/errata.ts';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import {
  ERRATUM_TEXTS,
  errataAt,
  findDataset,
  keyReader,
  noteRecords,
  type RecordKeys,
} from '../../../datasheet/for-benchmark.ts';
import type { KnownRecords } from './known-records.ts';

const PLAIN_DIFF = ['--unified=0', '--text', '--no-color', '--no-ext-diff', '--no-textconv'];

/** Counts the errata that the maintainer wrote. Those of `withhold` and `remove` come with decisions of their own. */
function countOwn(errata: Erratum[]): number {
  return errata.filter(({ text }) => !Object.values(ERRATUM_TEXTS).includes(text)).length;
}

/**
 * Notes as deleted the records that have gone, if there is an erratum that `mine` has not seen yet. They are known by
 * their `mined` lines, and by git's history. Returns the number of errata, for the `mined` lines to store.
 */
export async function noteDeletedRecords(decisions: Decisions, dataset: Dataset, known: KnownRecords): Promise<number> {
  const errata = countOwn((await readErrata(dataset.source)).entries);
  const mined = decisions.ofKind('mined');
  const outdated = mined.filter((line) => (line.errata ?? 0) < errata);
  if (errata === 0 || (mined.length > 0 && outdated.length === 0)) return errata;

  const others = decisions.all.filter(({ kind }) => kind !== 'mined');
  const isDecided = decisionFinder(others, 'records');
  const isGone = ({ keys }: RecordKeys): boolean => !keys.some((key) => known.keys.has(key) || isDecided(key));
  const inHistory = (await deletedInGit(dataset, errata)).filter(isGone);

  const present = new Set(Array.from(known.keys, (key) => saltedDigest('', key)));
  const decided = new Set(others.flatMap(({ records }) => records));
  const salts = [...new Set(others.map(({ salt }) => salt))];
  for (const line of outdated) {
    const salted = salts.map((salt) => withSalt(line, salt).records);
    const records = line.records.filter(
      (digest, index) => !present.has(digest) && !salted.some((digests) => decided.has(digests[index] ?? '')),
    );
    if (records.length > 0) decisions.add(withSalt({ ...line, kind: 'deleted', history: [], records }, decisions.salt));
  }
  noteRecords(decisions, 'deleted', inHistory, dataset.config.removed);
  return errata;
}

/** Lists the records whose lines left the corpus, in a commit or since the last, while there were fewer errata. */
async function deletedInGit(dataset: Dataset, errata: number): Promise<RecordKeys[]> {
  const checkout = await findCheckout(dataset.root);
  const head = checkout && (await resolveCommit(checkout, 'HEAD'));
  const paths = dataset.files.map(({ path }) => path).filter((path) => /\.(jsonl|ndjson|jsonlines)$/i.test(path));
  if (!checkout || !head || paths.length === 0) return [];
  const run = async (...args: string[]): Promise<string> =>
    (await tryGit([...args, '--no-renames', '--', ...paths], { cwd: dataset.root })).stdout.toString();
  const log = await run('log', '--format=%x00%H %P', '--numstat', '--no-show-signature');
  const deletions = log.split('\0').flatMap((text) => {
    const [, commit = '', parent] = /^(\w+) (\w+)/.exec(text) ?? [];
    return parent && /^\S+\t(?!0\t)/m.test(text) ? [[parent, commit]] : [];
  });

  const readKeys = keyReader(dataset.config);
  const found: RecordKeys[][] = [];
  // HEAD alone is compared with the work tree.
  for (const [before = '', ...after] of [[head], ...deletions]) {
    const diff = await run('diff', ...PLAIN_DIFF, before, ...after);
    const records = Array.from(diff.matchAll(/^-(\s*\{.*)/gm), ([, line = '']) => parseStored(line)).filter(isFields);
    if (records.length === 0) continue;
    const then = await gitCommit(checkout, before)
      .then((commit) => findDataset(commit, dataset))
      .catch((error) => {
        // The clone may lack that commit's files.
        if (!(error instanceof DatasheetError)) throw error;
      });
    if (then && countOwn(await errataAt(then)) < errata)
      found.push(records.map((fields) => readKeys(fields, { file: paths[0] ?? '', line: 1 })));
  }
  return found.flat();
}
