import type { Config } from '../../../dataset/config/config.ts';
import type { History, ScratchHistory } from '../../../dataset/upstream/history.ts';
import { changeKey, commitKey } from '../../../datasheet/for-benchmark.ts';
import { describeEnvironment } from '../../run/environment.ts';
import { fixTrees } from '../../run/fix-trees.ts';
import { SEEDS } from '../../run/flip-rule.ts';
import type { Runner } from '../../run/runner.ts';
import { changelogEntries } from '../changelog.ts';
import type { OpenProject } from '../open-project.ts';
import type { CommitOutcome } from '../outcome.ts';
import type { Project } from '../project-list.ts';
import { type StatementContext, writeStatement } from '../statement/statement.ts';
import type { Candidate } from './candidates.ts';
import { fingerprint } from './fingerprint.ts';
import { findFlips } from './flips.ts';
import { describeFix, minedRecord, readChangedFiles } from './record.ts';
import { statedFeature } from './stated-feature.ts';
import { hasTestToRun, testsToRun } from './tests-to-run.ts';

export interface CandidateContext
  extends Pick<Config['mine'], 'tests' | 'features'>,
    Pick<OpenProject, 'licenseAt'>,
    Pick<StatementContext, 'ticketsIn'> {
  project: Project;
  history: History;
  /** The same history, in which the trees to test are made. */
  scratch: ScratchHistory;
  runner: Runner;
  /** The keys of the records that the dataset had when mining began. */
  known: ReadonlySet<string>;
  dryRun: boolean;
}

/** Takes a candidate through the miner's steps, the cheap ones first. No code is run before its licence is checked. */
export async function tryCandidate(
  context: CandidateContext,
  candidate: Candidate,
): Promise<Omit<CommitOutcome, 'commit'>> {
  const { project, history, runner, known } = context;
  const { language, commit, parent, sourceFiles, testFiles } = candidate;
  const reader = await language.reader();
  if (known.has(commitKey(commit.id))) return { outcome: 'duplicate' };
  if (!(await hasTestToRun(history, reader, candidate, context.tests))) return { outcome: 'no-new-test' };
  const asFeature = statedFeature(candidate.subject, await changelogEntries(history, parent.id, commit.id));
  if (asFeature && !context.features) return { outcome: 'feature', reason: asFeature };
  const files = await readChangedFiles(history, reader, candidate);
  if (!files) return { outcome: 'unusable' };
  if (known.size > 0 && known.has(changeKey(fingerprint(files)))) return { outcome: 'duplicate' };
  const license = await context.licenseAt(commit.id, sourceFiles);
  if ('refused' in license) return { outcome: 'license', reason: license.refused };
  if (context.dryRun) return { outcome: 'candidate' };

  const wanted = await testsToRun(history, reader, candidate, context.tests);
  if (!wanted) return { outcome: 'no-new-test' };
  const fix = await describeFix(history, reader, candidate, files);
  const trees = await fixTrees(language, {
    history: context.scratch,
    commit,
    broken: parent.id,
    fixed: commit.id,
    testFiles,
    sourceFiles,
  });
  const found = await findFlips(runner, trees, {
    ...wanted,
    excerpts: fix.excerpts,
    lacksName: (why) => fix.files.some((file) => reader.lacksName(why, file)),
    keepsFeatures: context.features,
  });
  if ('outcome' in found) return found;

  const { environment, failures, ...flipped } = found;
  const added = context.tests === 'added' ? wanted : await testsToRun(history, reader, candidate, 'added');
  const which = flipped.tests.every((id) => added?.isWanted(id)) ? 'added' : 'changed';
  const record = minedRecord({
    project: project.name,
    url: project.url,
    ...license,
    candidate,
    fix,
    ...flipped,
    isFeature: flipped.isFeature || asFeature !== undefined,
    statement: await writeStatement(context, reader, candidate, fix.files, failures),
    validatedAt: new Date().toISOString().replace(/\.\d+Z$/, '+00:00'),
    validator: `corpus-datasheet mine: ${which} tests, ${SEEDS.length} runs, ${describeEnvironment(environment)}`,
  });
  // It is not remembered as tried: the record says so, and if that is discarded, the fix must be found again.
  return { outcome: 'kept', record };
}
