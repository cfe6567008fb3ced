// Notes in `datasheet.decisions` what has left the corpus, so that `mine` does not bring it back.

import type { Config } from '../../dataset/config/config.ts';
import { coveringEntry, namesOf, targetKey } from '../../dataset/config/removed.ts';
import { resolveMirror } from '../../dataset/open.ts';
import type { CommonOptions } from '../../dataset/report/api.ts';
import {
  DECISIONS_FILE,
  type DecisionKind,
  Decisions,
  isAbout,
  isInForce,
  saltedDigest,
  withSalt,
} from '../../dataset/storage/formats/decisions.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { ancestryOf } from '../../dataset/upstream/ancestry.ts';
import { History } from '../../dataset/upstream/history.ts';
import { findMirror } from '../../dataset/upstream/mirror.ts';
import { fetchUrl } from '../../dataset/upstream/url.ts';
import { commitKey, type LeavingRecord } from '../history/record-keys.ts';
import { writeMergeable } from './union-merge.ts';

type Leaving = Pick<LeavingRecord, 'project' | 'url' | 'keys' | 'commits'> & { digest?: string };

/** Runs `change` on the dataset's decisions, and adds the file to the edit if that changed them. */
export async function editDecisions<Result>(
  edit: Edit,
  change: (decisions: Decisions) => Result | Promise<Result>,
): Promise<Result> {
  edit.watch(DECISIONS_FILE);
  const decisions = await Decisions.read(edit.source);
  const before = decisions.format();
  const result = await change(decisions);
  if (decisions.format() !== before) await writeMergeable(edit, DECISIONS_FILE, decisions.format());
  return result;
}

/**
 * Notes a decision on some records, with a line for each project. A record that `removed` covers is noted as taken down,
 * whatever `kind` is. One that cites no commit is left out, since `mine` could not recognise it.
 */
export function noteRecords(
  decisions: Decisions,
  kind: DecisionKind,
  records: Leaving[],
  removed: readonly string[] = [],
): void {
  const citing = records.filter(({ commits }) => commits.length > 0);
  for (const group of groupBy(citing, (record) => String(namesOf(record))).values()) {
    const salt = kind === 'mined' ? '' : decisions.salt;
    const salted = (text: string): string => saltedDigest(salt, text);
    const entry = coveringEntry(removed, group[0]);
    decisions.add({
      kind: entry === undefined ? kind : 'removed',
      salt,
      entry: entry && salted(entry),
      names: namesOf(group[0]).map(salted),
      history: group.flatMap(({ commits }) => commits).map(salted),
      records: group.flatMap(({ keys, digest }) => (digest ? [...keys, digest] : keys)).map(salted),
    });
  }
}

/**
 * Notes that an owner or a project stays out as a whole: it is taken down if `config.removed` covers it, and otherwise
 * withheld. Its history is taken from its records, its earlier lines, and any clone that is on this machine.
 */
export async function noteProject(
  decisions: Decisions,
  target: string,
  leaving: Leaving[],
  config: Config,
  options: CommonOptions,
): Promise<void> {
  const name = targetKey(target);
  const records = leaving.filter((record) => coveringEntry([target], record));
  const entry = coveringEntry(config.removed, { project: name });
  const lines = decisions.all.filter((each) => isAbout(each, name));
  // A public project's line has no salt, so it must not outlast a takedown.
  if (entry) decisions.all = decisions.all.filter((each) => each.kind !== 'mined' || !lines.includes(each));
  for (const earlier of lines.map((each) => withSalt(each, decisions.salt))) {
    const kind = entry === undefined ? 'withheld' : 'removed';
    decisions.add({ ...earlier, kind, entry: entry && saltedDigest(earlier.salt, entry) });
  }
  const projects = Array.from(groupBy(records, ({ project = '' }) => project).values(), ([first]) => first);
  const clones: Leaving[] = [];
  for (const { project = name, url } of projects.length > 0 ? projects : [{ project: name, url: undefined }])
    clones.push({ project, url, keys: [], commits: await commitsOfLocalClone({ project, url }, config, options) });
  noteRecords(decisions, 'withheld', [...records, ...clones], config.removed);
}

/** Returns the keys of the first and the last commit of a project's mirrored or cached clone, if it has one. */
async function commitsOfLocalClone(
  cited: { project: string; url?: string },
  config: Config,
  options: CommonOptions,
): Promise<string[]> {
  try {
    const mirror = resolveMirror(options);
    const history = mirror
      ? new History(findMirror(mirror, cited.project))
      : await History.cached(fetchUrl(cited, config), []);
    const ancestry = await ancestryOf(history);
    return ancestry ? [ancestry.root, ancestry.tip].map(commitKey) : [];
  } catch {
    // A clone only adds to what the records say, so no fault in it may block a takedown.
    return [];
  }
}

/**
 * Lifts the withholdings and the undone takedowns of an owner or a project. Returns whether there was any.
 * `hasRecords` is false if the records themselves are not on this machine, and so do not return to the corpus.
 */
export function liftDecisions(decisions: Decisions, target: string, { removed }: Config, hasRecords: boolean): boolean {
  const lifted = [
    ...decisions.ofKind('refused', 'withheld'),
    ...decisions.ofKind('removed').filter((each) => !isInForce(each, removed)),
  ].filter((each) => isAbout(each, targetKey(target)));
  decisions.all = decisions.all.filter((each) => !lifted.includes(each));
  if (!hasRecords) for (const each of lifted) decisions.add({ ...each, kind: 'restored', entry: undefined });
  return lifted.length > 0;
}
