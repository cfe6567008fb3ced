// A commit that takes a project down is never blocked for what was wrong before, nor for a licence or a stale figure. It
// is blocked if the takedown is incomplete, or if it would publish something private that HEAD does not have.

import { CONFIG_FILE, type Config, loadConfig } from '../../dataset/config/config.ts';
import { coveringEntry, namePattern } from '../../dataset/config/removed.ts';
import { eachProjectRow, rowEntry } from '../../dataset/corpus/project-table.ts';
import { countRecords } from '../../dataset/count/count-records.ts';
import { git } from '../../dataset/git/git.ts';
import { headSource } from '../../dataset/git/head.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import { readLeniently } from '../../dataset/git/source.ts';
import type { Dataset } from '../../dataset/open.ts';
import { keySet } from '../../dataset/records/collector.ts';
import type { Entry } from '../../dataset/records/record.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import type { Code, Finding } from '../../dataset/report/finding.ts';
import { readLock } from '../../dataset/storage/formats/lock.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { type BuildRule, takedownRule } from '../build/rules.ts';
import { isAboutPrivacy, lockedProjectsMatching } from '../build/takedown.ts';
import { heldOutProjects, loadHeldOut } from '../figures/compute/held-out.ts';
import { findDataset } from '../history/find-dataset.ts';
import { type ComparedCorpus, corpusAt, corpusNow } from '../history/history.ts';
import { findHeldOutMentions } from './held-out-mentions.ts';
import type { Staged } from './staged.ts';

interface StagedTakedown {
  /** The entries that the commit adds to `removed`. */
  added: string[];
  /** The published projects that the commit takes down. */
  projects: string[];
  /** The dataset at HEAD, and its config there. */
  head: CommitSource;
  before: Config;
}

/** Returns the rule for the takedown that the staged commit makes by adding to `removed`, if it makes one. */
export async function stagedTakedownRule(
  dataset: Dataset,
  { checkout, index }: Staged,
): Promise<BuildRule | undefined> {
  // HEAD may have the dataset in another folder. Otherwise a move would make old `removed` entries look new.
  const commit = await headSource(dataset.root);
  const head = commit && (await findDataset(commit, dataset));
  const before = head && (await loadConfig(head).catch(() => undefined));
  const added = dataset.config.removed.filter((entry) => !before?.removed.includes(entry));
  if (!head || !before || added.length === 0) return undefined;

  const lock = await readLock(head);
  let projects = lockedProjectsMatching(added, lock);
  if (lock && projects.length === 0) {
    // The lock does not list a set's projects, or those that only their URL ties to an owner.
    const matching = ({ role }: Entry): string[] => (role.project && coveringEntry(added, role) ? [role.project] : []);
    projects = [...((await keysIn(corpusAt(head, before), matching)) ?? [])];
    // An entry that matches no published project removes nothing, so it must not relax the check.
    if (projects.length === 0) return undefined;
  }
  const takedown = { added, projects, head, before };
  return takedownRule(async (findings) => {
    const { config, files, sets } = dataset;
    const search = { checkout, index, config, tables: [...files, ...sets].map(({ path }) => path) };
    const mentionsSince = async (commit?: CommitSource): Promise<Pick<Finding, 'file' | 'line' | 'message'>[]> =>
      config.promises.heldOut ? findHeldOutMentions({ ...search, before: commit }) : [];
    // A takedown rewrites files that may have named a held-out project for long. Only a new mention blocks it.
    const [all, fresh] = [await mentionsSince(), await mentionsSince(head)];
    const mentions = findings.filter(({ file, message }) =>
      all.some((each) => each.file === file && each.message === message),
    );
    const others = findings.filter((each) => !mentions.includes(each));
    return [
      ...mentions.filter(({ file }) => fresh.some((each) => each.file === file)),
      ...(await blockingFindings(others, dataset, takedown)),
    ];
  });
}

/** Picks the findings that block a takedown's commit. */
async function blockingFindings(findings: Finding[], dataset: Dataset, takedown: StagedTakedown): Promise<Finding[]> {
  const heldOut = await loadHeldOut({ ...dataset, failures: [] });
  const patternOf = (names: string[]): RegExp | undefined => (names.length > 0 ? namePattern(names) : undefined);
  const forbiddenNames: Partial<Record<Code, RegExp>> = {
    drift: patternOf([...takedown.projects, ...heldOutProjects(heldOut)]),
    'not-in-corpus': patternOf(takedown.projects),
    'removed-project': patternOf(takedown.projects),
  };
  const hasName = async (file: string, pattern: RegExp | undefined): Promise<boolean> =>
    !!pattern && `${file.replace('/', ' ')}\n${await readLeniently(dataset.source, file)}`.search(pattern) !== -1;

  const { config, files, sets } = dataset;
  const tables = new Set([config.projects?.from, ...[...files, ...sets].map(({ path }) => path)]);
  let hasNewRecord: Promise<boolean> | undefined;
  const addsTo = (file: string): Promise<boolean> | boolean => {
    if (file === CONFIG_FILE) return listsNewProject(config, takedown.before);
    if (!tables.has(file)) return addsLines(dataset.root, file);
    hasNewRecord ??= addsRecord(dataset, takedown);
    return hasNewRecord;
  };

  const isUnfinished =
    findings.some(({ code }) => code === 'removed-project') && (await keepsRecord(dataset, takedown));
  const blocking = findings.filter(({ code }) => isUnfinished && code === 'removed-project');
  for (const each of findings) {
    const { code, file = CONFIG_FILE } = each;
    const leavesName = await hasName(file, forbiddenNames[code]);
    if (leavesName || (isAboutPrivacy(each) && (await addsTo(file)))) blocking.push(each);
  }
  return blocking;
}

/** Whether the corpus, a set or the side table still has a record of what the commit takes down. */
async function keepsRecord(dataset: Dataset, { added }: StagedTakedown): Promise<boolean> {
  const { source, config } = dataset;
  for await (const { fields, position } of eachProjectRow(source, config))
    if (coveringEntry(added, rowEntry(fields, config, position).role)) return true;
  const entries = await keysIn(corpusNow(dataset), ({ role }) => [coveringEntry(added, role) ?? []].flat());
  return entries?.size !== 0;
}

function listsNewProject({ mine }: Config, before: Config): boolean {
  const listed = [before.mine.projects].flat();
  return [mine.projects].flat().some((project) => !listed.includes(project));
}

async function addsLines(root: string, path: string): Promise<boolean> {
  const counts = await git(['diff', '--cached', '--numstat', '--no-renames', '--no-relative', '--', path], {
    cwd: root,
  });
  return /^[^0]/m.test(String(counts).trim());
}

/** Whether the corpus, a set or the side table has a record that HEAD lacks. An external corpus is in no commit. */
async function addsRecord(dataset: Dataset, { head, before }: StagedTakedown): Promise<boolean> {
  const digestOf = ({ fields }: Pick<Entry, 'fields'>): string[] => [valueDigest(fields)];
  const rowsOf = ({ projectRows }: Config): string[] => Array.from(projectRows?.values() ?? [], valueDigest);
  const old = await corpusAt(head, before);
  const oldRows = new Set(rowsOf(old.config));
  if (rowsOf(dataset.config).some((row) => !oldRows.has(row))) return true;
  if (dataset.isCorpusAbsent || dataset.records !== dataset.source) return false;
  const [known, staged] = [await keysIn(old, digestOf), await keysIn(corpusNow(dataset), digestOf)];
  return !known || !staged || [...staged].some((digest) => !known.has(digest));
}

/** Collects keys from the corpus and all its sets. Returns undefined if they cannot be read. */
async function keysIn(
  opening: ComparedCorpus | Promise<ComparedCorpus>,
  keysOf: (entry: Entry) => string[],
): Promise<Set<string> | undefined> {
  try {
    const corpus = await opening;
    return (await countRecords({ ...corpus, files: [...corpus.files, ...corpus.subsets] }, keySet(keysOf))).result;
  } catch (error) {
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
