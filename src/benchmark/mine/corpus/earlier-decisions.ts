// Finds the records that left the corpus without a line in `datasheet.decisions`, as they did before that file existed.

import { coveringEntry } from '../../../dataset/config/removed.ts';
import { findCheckout, resolveCommit } from '../../../dataset/git/checkout.ts';
import { tryGit } from '../../../dataset/git/git.ts';
import { gitCommit } from '../../../dataset/git/snapshot.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import { type Decisions, decisionFinder } from '../../../dataset/storage/formats/decisions.ts';
import { ERRATA_FILE, type ErratumChange, readErrata } from '../../../dataset/storage/formats/errata.ts';
import { readNotes } from '../../../dataset/storage/formats/withheld.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import {
  BY_NAME,
  commitKey,
  committedRecords,
  ERRATUM_TEXTS,
  idKey,
  type LeavingRecord,
  noteRecords,
} from '../../../datasheet/for-benchmark.ts';
import type { KnownRecords } from './known-records.ts';

/** Adds to the decisions what `.withheld/` holds, and the records that the errata say were removed. */
export async function noteEarlierDecisions(decisions: Decisions, dataset: Dataset, known: KnownRecords): Promise<void> {
  const { removed } = dataset.config;
  const leaving: Record<'withheld' | 'refused' | 'deleted', LeavingRecord[]> = {
    withheld: [],
    refused: [],
    deleted: [],
  };
  const isInCorpus = ({ project = '' }: LeavingRecord): boolean => known.inCorpus.has(projectKey(project));

  const notes = [...(await readNotes(dataset.source)).values()].flatMap((file) => file.notes);
  const withheldByName = new Set(notes.flatMap(({ digest, reason }) => (reason === BY_NAME ? digest : [])));
  const isNoted = decisionFinder(decisions.all, 'records');
  for (const record of known.setAside) {
    if (coveringEntry(removed, record) || !isNoted(record.digest))
      leaving[withheldByName.has(record.digest) ? 'withheld' : 'refused'].push(record);
  }

  const setAside = new Set(known.setAside.map(({ digest }) => digest));
  const changes = (await readErrata(dataset.source)).entries
    .filter(({ text }) => text !== ERRATUM_TEXTS.takedown || removed.length > 0)
    .flatMap(({ text, changes = [] }) => changes.map((change) => ({ ...change, text })))
    .filter(({ before, after }) => !after && !isNoted(before) && !setAside.has(before));
  const found = await findInHistory(dataset, new Set(changes.map(({ before }) => before)));
  for (const { text, ...change } of changes) {
    const record = found.get(change.before) ?? fromMinedId(change);
    // A record that is in the dataset was restored, or was a copy.
    if (!record || record.keys.some((key) => known.keys.has(key))) continue;
    if (text === ERRATUM_TEXTS.takedown) {
      if (coveringEntry(removed, record)) leaving.withheld.push(record);
    } else if (text === ERRATUM_TEXTS.byName && !isInCorpus(record)) leaving.withheld.push(record);
    else leaving[text === ERRATUM_TEXTS.byLicense ? 'refused' : 'deleted'].push(record);
  }
  noteRecords(decisions, 'withheld', leaving.withheld, removed);
  noteRecords(decisions, 'refused', leaving.refused, removed);
  noteRecords(decisions, 'deleted', leaving.deleted);
}

/** Looks for records in HEAD, and in the commit before each one that changed the errata. */
async function findInHistory(dataset: Dataset, digests: Set<string>): Promise<Map<string, LeavingRecord>> {
  const found = new Map<string, LeavingRecord>();
  const checkout = digests.size > 0 ? await findCheckout(dataset.root) : undefined;
  const head = checkout && (await resolveCommit(checkout, 'HEAD'));
  if (!checkout || !head) return found;
  const { stdout } = await tryGit(['log', '--format=%P', '--no-show-signature', '--', ERRATA_FILE], {
    cwd: dataset.root,
  });
  for (const commit of [head, ...(stdout.toString().match(/^\w+/gm) ?? [])]) {
    if (digests.size === 0) break;
    const records = await committedRecords(await gitCommit(checkout, commit), dataset, digests).catch((error) => {
      // The clone may lack that commit's files. The record is then known by its id.
      if (!(error instanceof DatasheetError)) throw error;
      return [];
    });
    for (const record of records) found.set(record.digest, record);
    for (const { digest } of records) digests.delete(digest);
  }
  return found;
}

/** Works out what it can from a mined record's id, which ends in the start of its commit or in its ticket. */
function fromMinedId({ id = '', project, before }: ErratumChange): LeavingRecord | undefined {
  const [isMined, commit] = /__.*-(?:ticket-.+|([\da-f]{8}))$/.exec(id) ?? [];
  const keys = [idKey(id), ...(commit ? [commitKey(commit)] : [])];
  return isMined ? { project, digest: before, keys, commits: keys.slice(-1) } : undefined;
}
