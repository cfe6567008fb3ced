import { reportFailure } from '../../dataset/failures.ts';
import type { BaseChoice } from '../../dataset/git/bases.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { Violation } from '../../dataset/promises/promise.ts';
import { violationFinding } from '../../dataset/report/finding.ts';
import type { Errata } from '../../dataset/storage/formats/errata.ts';
import { readLock } from '../../dataset/storage/formats/lock.ts';
import { shellWord } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { errataViolations } from './changed-errata.ts';
import { uncoveredChanges } from './changed-records.ts';
import { findDataset } from './find-dataset.ts';
import { corpusAt, isContentError, openBases } from './history.ts';
import { changeViolation } from './record-versions.ts';

export interface HistoryOptions extends BaseChoice {
  errata: Errata['entries'];
  /** The current sha256 of each corpus file. */
  digests: Map<string, string>;
}

type HistoryViolation = Violation<'not-append-only' | 'append-only-unchecked'>;

/** Checks `appendOnly` against each base commit. */
export async function compareWithHistory(dataset: Dataset, options: HistoryOptions): Promise<HistoryViolation[]> {
  return compareWithBases(dataset, options).catch((error) => {
    reportFailure(dataset.failures, error, ({ message }) => violationFinding(unchecked(dataset, message)));
    return [];
  });
}

async function compareWithBases(dataset: Dataset, options: HistoryOptions): Promise<HistoryViolation[]> {
  const commits = await openBases(dataset.root, options);
  if (!commits) return [unchecked(dataset, 'this folder is in no git repository. Run the command in a clone.')];
  if (commits.length === 0)
    return [
      unchecked(dataset, 'the repository has no commit to compare with. The check begins after the first commit.'),
    ];

  const bases = await Promise.all(commits.map((commit) => findDataset(commit, dataset)));
  const violations: HistoryViolation[] = [];
  const reportedDigests = new Set<string>();
  for (const [index, base] of bases.entries()) {
    if (!base) continue;
    // A suggested `erratum` command needs `--base` to compare with the same commit.
    let flags = '';
    if (options.base) flags = ` --base ${shellWord(options.base)}`;
    else if (index > 0 && options.ci) flags = ` --base ${base.commit.slice(0, 7)}`;

    const checkRecords = async (): Promise<HistoryViolation[]> => {
      const all = dataset.isCorpusAbsent ? [] : await uncoveredChanges(base, dataset, options.errata);
      const changes = all.filter(({ before }) => !reportedDigests.has(before.digest));
      for (const { before } of changes) reportedDigests.add(before.digest);
      return changes.map((change) => changeViolation(change, base.name, flags));
    };
    const checks = [
      () => uncomparedFiles(base, dataset, options.digests),
      checkRecords,
      () => errataViolations(base, dataset, options.errata),
    ];
    for (const check of checks)
      for (const violation of await check().catch((error) => [unreadable(error, base, dataset)]))
        violations.push(violation);
  }

  // In CI the first commit is the one being tested, so it is no evidence of what came before.
  const first = options.ci && commits.length > 1 ? 1 : 0;
  if (!bases.slice(first).some(Boolean)) {
    const why = `${commits[first]?.name} does not have this dataset. If it is new, the check begins once it is committed; if not, give a commit that has it with \`--base\`.`;
    violations.push(unchecked(dataset, why));
  }
  return violations;
}

/** Warns if a file in the lock of `base` has changed, and one of its two versions cannot be read here. */
async function uncomparedFiles(
  base: CommitSource,
  dataset: Dataset,
  digests: Map<string, string>,
): Promise<HistoryViolation[]> {
  const current = new Set(digests.values());
  const changed = Object.entries((await readLock(base))?.corpus ?? {}).filter(([, digest]) => !current.has(digest));
  if (changed.length === 0) return [];
  const { files, subsets } = await corpusAt(base, dataset.config);
  const inGit = new Set([...files, ...subsets].map(({ path }) => path));
  const since = `the corpus has changed since ${base.name}, and`;
  if (changed.some(([path]) => !inGit.has(path)))
    return [unchecked(dataset, `${since} git does not hold its records. Check by hand that no record was lost.`)];
  return dataset.isCorpusAbsent ? [unchecked(dataset, `${since} is not here. Download it, and run this again.`)] : [];
}

/** Turns invalid content in a base into a warning. As an error, a damaged line would block the commit that mends it. */
function unreadable(error: unknown, base: CommitSource, dataset: Dataset): HistoryViolation {
  if (!isContentError(error)) throw error;
  return unchecked(
    dataset,
    `${showPlace(error)} cannot be read as ${base.name} had it. Check by hand that nothing was lost.`,
  );
}

function unchecked({ config }: Dataset, why: string): HistoryViolation {
  return {
    code: 'append-only-unchecked',
    message: `\`appendOnly\` was not checked: ${why}`,
    place: config.placeOf('promises', 'appendOnly'),
  };
}
