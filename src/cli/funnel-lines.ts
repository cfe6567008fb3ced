import { languageNames } from '../benchmark/languages/table.ts';
import type { Funnel, OutcomeCounts, ProjectFunnel } from '../benchmark/mine/funnel.ts';
import { OUTCOMES, type OutcomeName } from '../benchmark/mine/outcome.ts';
import { counted, withCommas } from '../dataset/text/phrases.ts';

const LABELS: Record<OutcomeName, string> = {
  excluded: 'stays out, after an erratum, a withholding or a takedown',
  'several-sources': 'changes more source files than `audit.maxFiles`, or one in a language that is not read',
  'not-a-fix': 'a docs, style, refactor or revert commit',
  'new-file': 'adds or deletes a source file',
  reverted: 'was later reverted',
  'tried-before': 'dropped by an earlier run, which ran its tests',
  'no-new-test': 'has no test to run: see `mine.tests`',
  unusable: 'the source is not UTF-8, or there is no text for a spec',
  duplicate: 'already a record, here or from another copy of the code',
  license: 'the licence is not allowed, or unclear',
  'cannot-run': 'the tests cannot run here',
  'no-flip': 'the change to the source turns no test from failing to passing',
  feature: 'a feature, not a fix: it says so, or its tests fail only for a name that it adds',
  flaky: 'flaky: the tests give other results when they are run again',
  error: 'the commit cannot be read',
  candidate: 'would be tried',
  kept: 'kept',
};
/** The outcomes whose cause the user may be able to mend. Their rows show one reason. */
const WITH_EXAMPLE: OutcomeName[] = ['license', 'cannot-run', 'error'];
const MAX_EXAMPLE = 160;

export interface FunnelWording {
  unit: 'commit' | 'ticket';
  dryRun?: boolean;
}

/** Formats one project's funnel: a heading, and under it how many commits or tickets had each outcome. */
export function projectLines({ project, opened, counts, outcomes }: ProjectFunnel, wording: FunnelWording): string[] {
  if (opened.status !== 'mined') {
    const status = opened.status === 'refused' ? 'not mined' : 'could not be read';
    return [`${project}: ${status}: ${opened.reason}`, ...rows(counts, outcomes, wording)];
  }
  const { steps, commits, language } = opened;
  const unseen = steps - outcomes.length;
  return [
    `${project}: ${heading(steps, commits, wording, language)}`,
    ...rows(counts, outcomes, wording),
    ...(unseen > 0 ? [row(unseen, 'not reached')] : []),
  ];
}

/** Formats what was not printed as each project ended: the unfinished projects, and the totals of the held-out ones. */
export function remainingLines({ projects, heldOut }: Funnel, wording: FunnelWording): string[] {
  const lines = projects.flatMap((project) => (project.hasEnded ? [] : projectLines(project, wording)));
  if (heldOut.projects === 0) return lines;
  const { refused, failed, counts, commits } = heldOut;
  const unmined = refused + failed > 0 ? ` (${refused} not mined, ${failed} could not be read)` : '';
  const seen = Object.values(counts).reduce((a, b) => a + b, 0);
  return [
    ...lines,
    `${counted(heldOut.projects, 'held-out project')}${unmined}: ${heading(seen, commits, wording)}`,
    ...rows(counts, [], wording),
  ];
}

function heading(steps: number, commits: number, { unit }: FunnelWording, language = languageNames()): string {
  return unit === 'ticket'
    ? `${counted(steps, 'ticket')}, mentioned in ${counted(commits, 'commit')}`
    : `${counted(commits, 'commit')}, ${withCommas(steps)} with changes to both ${language} source and tests`;
}

function row(count: number, label: string): string {
  return `${withCommas(count).padStart(7)}  ${label}`;
}

function rows(counts: OutcomeCounts, outcomes: ProjectFunnel['outcomes'], { dryRun }: FunnelWording): string[] {
  const labels = dryRun ? { ...LABELS, kept: 'would be kept' } : LABELS;
  return OUTCOMES.flatMap((name) => {
    const count = counts[name];
    if (!count) return [];
    const example = WITH_EXAMPLE.includes(name) && outcomes.find(({ outcome, reason }) => outcome === name && reason);
    const suffix = example ? ` (${example.commit.slice(0, 8)}: ${example.reason?.slice(0, MAX_EXAMPLE)})` : '';
    return row(count, `${labels[name]}${suffix}`);
  });
}
