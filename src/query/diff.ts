import { corpusAt } from '../dataset/history.ts';
import { type Dataset, openDataset, rootOf } from '../dataset/open.ts';
import { withStoredLicenses } from '../dataset/stored-licenses.ts';
import { toStored } from '../figures/stored-form.ts';
import { coveringEntry, namePattern } from '../licenses/removed.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { lockedFigures } from '../measure/from-lock.ts';
import { collectItems, combine } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Change } from '../model/figures.ts';
import { distinct } from '../model/order.ts';
import { quoted } from '../model/phrases.ts';
import { projectKey } from '../model/project.ts';
import { type Fields, isFields } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { FiguresOptions } from '../report/api.ts';
import { findCheckout, resolveCommit } from '../source/checkout.ts';
import { gitCommit } from '../source/snapshot.ts';
import { changesBetween } from '../stored/figures.ts';
import { readLock } from '../stored/lock.ts';
import { readReleases } from '../stored/releases.ts';
import type { Comparison } from './release-notes.ts';

interface State {
  counts: Fields;
  /** Absent where only the figures are known. */
  records?: { id?: string; digest: string }[];
}

/** What changed between a commit, a tag or a release and the work tree. A removed project is counted, never named. */
export async function diff(ref: string, options: FiguresOptions = {}): Promise<Comparison> {
  const root = rootOf(options);
  const dataset = await openDataset(options);
  const [then, now] = [await stateAt(root, ref, dataset), await stateOf(dataset)];

  const sizes = ({ counts }: State, figure: string): Map<string, number> =>
    new Map(
      Object.entries(isFields(counts[figure]) ? counts[figure] : {}).map(([name, row]) => [
        name,
        Number((row as Fields).records),
      ]),
    );
  const rows = (figure: string, keyOf: (name: string) => string): Comparison['projects'] => {
    const [old, current] = [sizes(then, figure), sizes(now, figure)];
    const merged = new Map<string, Comparison['projects'][number]>();
    for (const [value, from] of old) merged.set(keyOf(value), { value, from, to: 0 });
    for (const [value, to] of current)
      merged.set(keyOf(value), { value, from: merged.get(keyOf(value))?.from ?? 0, to });
    return distinct(merged.keys())
      .flatMap((key) => merged.get(key) ?? [])
      .filter(({ from, to }) => from !== to);
  };

  const projects = rows('byProject', projectKey);
  const removed = projects
    .filter(({ value }) => coveringEntry(dataset.config.removed, { project: value }))
    .map(({ value }) => value);
  const name = namePattern(removed);
  // A custom row or item that has gone may be the removed project's name in another form.
  const mayName = (change: Change): boolean =>
    JSON.stringify(change).search(name) !== -1 ||
    (/(^|\.)custom\./.test(change.figure) && (change.to === null || typeof change.from === 'string'));
  const changes = changesBetween(then.counts, now.counts).filter((change) => removed.length === 0 || !mayName(change));
  return {
    ref,
    records: { from: Number(then.counts.records ?? 0), to: Number(now.counts.records), ...recordChanges(then, now) },
    projects: projects.filter(({ value }) => !removed.includes(value)),
    removedProjects: removed.length,
    licenses: rows('byLicense', String),
    changes,
  };
}

async function stateOf(dataset: Dataset): Promise<State> {
  if (dataset.isCorpusAbsent) return { counts: toStored(await lockedFigures(dataset)) };
  const records = collectItems(({ role, fields }) => ({ id: role.id, digest: valueDigest(fields) }));
  const { figures, extra } = await computeFigures(
    await withStoredLicenses(dataset),
    { collector: combine({ records }) },
    { mayBeEmpty: true },
  );
  return { counts: toStored(figures), records: extra.records };
}

async function stateAt(root: string, ref: string, today: Dataset): Promise<State> {
  const checkout = await findCheckout(root);
  const commit = checkout && (await resolveCommit(checkout, ref));
  if (!checkout || !commit) {
    const counts = (await readReleases(today.source)).get(ref);
    if (counts) return { counts };
    throw new DatasheetError(
      'bad-usage',
      `${quoted(ref)} is not a commit, a tag or a release here. Check the name, or fetch it.`,
    );
  }
  const source = await gitCommit(checkout, commit);
  if ((await corpusAt(source, today.config)).files.length > 0)
    return stateOf(await openDataset({ cwd: root }, { source }));
  const lock = await readLock(source);
  return lock ? { counts: lock.figures as Fields } : { counts: {}, records: [] };
}

function recordChanges({ records: then }: State, { records: now }: State): Partial<Comparison['records']> {
  if (!then || !now) return {};
  const lacking = (some: typeof now, others: typeof now): typeof now => {
    const digests = new Set(others.map(({ digest }) => digest));
    return some.filter(({ digest }) => !digests.has(digest));
  };
  const [gone, come] = [lacking(then, now), lacking(now, then)];
  const ids = new Set(gone.map(({ id }) => id));
  const edited = come.filter(({ id }) => id !== undefined && ids.delete(id)).length;
  return { added: come.length - edited, edited, removed: gone.length - edited };
}
