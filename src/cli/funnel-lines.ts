import { languageNames } from '../benchmark/languages/table.ts';
import type { Funnel, OutcomeCounts, ProjectFunnel } from '../benchmark/mine/funnel.ts';
import { OUTCOMES, type OutcomeName } from '../benchmark/mine/outcome.ts';
import { counted, withCommas } from '../dataset/text/phrases.ts';

const LABELS: Record<OutcomeName, string> = {
  excluded: 'stays out, after an erratum, a withholding or a takedown',
  'several-sources': 'changes more source files than `audit.maxFiles`, or one in another language',
  'not-a-fix': 'a docs, style, refactor or revert commit',
  'new-file': 'adds or deletes a source file',
  reverted: 'was later reverted',
  'tried-before': 'dropped by an earlier run, which ran its tests',
  'no-new-test': 'adds no test',
  unusable: 'the source is not UTF-8, or there is no text for a spec',
  duplicate: 'already a record, here or from another copy of the code',
  license: 'the licence is not allowed, or unclear',
  'cannot-run': 'the tests cannot run here',
  'no-flip': 'the change to the source turns no test from failing to passing',
  feature: 'a feature, not a fix: the tests fail only for a name or keyword that it adds',
  flaky: 'flaky: the tests give other results when they are run again',
  error: 'the commit cannot be read',
  candidate: 'would be tried',
  kept: 'kept',
};
/** The outcomes whose cause the user may be able to mend. Their rows show one reason. */
const WITH_EXAMPLE: OutcomeName[] = ['license', 'cannot-run', 'error'];
const MAX_EXAMPLE = 160;

/** Formats the funnel: a heading for each project, and under it how many commits or tickets had each outcome. */
export function funnelLines({ projects, heldOut }: Funnel, unit: 'commit' | 'ticket', dryRun = false): string[] {
  const labels = dryRun ? { ...LABELS, kept: 'would be kept' } : LABELS;
  const heading = (counts: OutcomeCounts, commits: number, language = languageNames()): string => {
    const all = Object.values(counts).reduce((a, b) => a + b, 0);
    return unit === 'ticket'
      ? `${counted(all, 'ticket')}, mentioned in ${counted(commits, 'commit')}`
      : `${counted(commits, 'commit')}, ${withCommas(all)} with changes to both ${language} source and tests`;
  };
  const lines = projects.flatMap(({ project, opened, counts, outcomes }) => {
    if (opened.status === 'mined')
      return [`${project}: ${heading(counts, opened.commits, opened.language)}`, ...rows(counts, outcomes, labels)];
    return `${project}: ${opened.status === 'refused' ? 'not mined' : 'could not be read'}: ${opened.reason}`;
  });
  if (heldOut.projects === 0) return lines;
  const { refused, failed, counts, commits } = heldOut;
  const unmined = refused + failed > 0 ? ` (${refused} not mined, ${failed} could not be read)` : '';
  return [
    ...lines,
    `${counted(heldOut.projects, 'held-out project')}${unmined}: ${heading(counts, commits)}`,
    ...rows(counts, [], labels),
  ];
}

function rows(counts: OutcomeCounts, outcomes: ProjectFunnel['outcomes'], labels: typeof LABELS): string[] {
  return OUTCOMES.flatMap((name) => {
    const count = counts[name];
    if (!count) return [];
    const example = WITH_EXAMPLE.includes(name) && outcomes.find(({ outcome, reason }) => outcome === name && reason);
    const suffix = example ? ` (${example.commit.slice(0, 8)}: ${example.reason?.slice(0, MAX_EXAMPLE)})` : '';
    return `${withCommas(count).padStart(7)}  ${labels[name]}${suffix}`;
  });
}
