import { passToPassDigest, type TestResult } from '../../dataset/records/evidence.ts';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import type { CitedRecord } from '../audit/cited.ts';
import type { EnvironmentDescription } from '../run/environment.ts';
import { confirmFlip, findFlip } from '../run/flip-rule.ts';
import type { Runner } from '../run/runner.ts';
import { judgeComparison } from '../run/verdict.ts';
import { treeOfRecord } from './own-code.ts';
import { checkPassToPass } from './pass-to-pass.ts';
import { recordTrees } from './record-trees.ts';

export type Replayed = TestResult & Omit<EnvironmentDescription, 'interpreter'>;

export const NO_ENVIRONMENT = { interpreter: null, packagesDate: null, packages: {}, undated: [] };

/** Runs a record's tests, and judges whether they flip, and whether those that must keep passing do. */
export async function replay(
  runner: Runner,
  history: ScratchHistory,
  record: CitedRecord,
  seconds: number,
): Promise<Replayed> {
  const cited = await recordTrees(history, record);
  if ('verdict' in cited) return { ...cited, ...NO_ENVIRONMENT };
  const { fix, selection, passToPass } = cited;
  const ownTree = await treeOfRecord(fix, record);
  if (typeof ownTree !== 'string') return { ...ownTree, ...NO_ENVIRONMENT };

  const found = await findFlip(runner, fix, selection, (comparison) =>
    judgeComparison(comparison, selection.names, { ...fix.language.words, brokenName: fix.brokenName, seconds }),
  );
  if (!('prepared' in found)) return { ...found, ...NO_ENVIRONMENT };
  const { prepared, comparison } = found;
  const { verdict, reason } =
    found.verdict === 'PASS' ? await confirmFlip(prepared, fix, comparison.tests, selection, ownTree) : found;
  if (verdict !== 'PASS' || !passToPass?.names.length) return { verdict, reason, ...prepared.environment };

  const kept = await checkPassToPass(runner, prepared, { fix, selection, passToPass }, seconds);
  return {
    verdict: kept.verdict,
    reason: kept.reason,
    ...(kept.prepared ?? prepared).environment,
    passToPassDigest: passToPassDigest(record.role),
  };
}
