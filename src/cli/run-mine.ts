import { Funnel } from '../benchmark/mine/funnel.ts';
import { type MineOptions, type MiningResult, mine } from '../benchmark/mine/mine.ts';
import { labelSizes } from '../benchmark/mine/tickets/label-sizes.ts';
import { isFlagged } from '../dataset/records/evidence.ts';
import { DatasheetError } from '../dataset/text/failure.ts';
import { counted, withCommas } from '../dataset/text/phrases.ts';
import type { SharedOptions } from './command.ts';
import { editResult } from './edit-result.ts';
import { type FunnelWording, projectLines, remainingLines } from './funnel-lines.ts';
import type { CommandResult } from './result.ts';

/** Runs the miner. It may take days, so each project's funnel is printed as it ends, and the rest after an interrupt. */
export async function runMine(projects: string[], options: MineOptions & SharedOptions): Promise<CommandResult> {
  const wording = wordingOf(options);
  const funnel = new Funnel((project) => options.onLines(projectLines(project, wording)));
  options.onInterrupt(() => {
    const added = counted(funnel.total('kept').all, 'record');
    const summary = [
      options.dryRun
        ? 'Interrupted.'
        : `Interrupted after adding ${added}. Run the command again to go on, audit and build.`,
    ];
    const { summary: notes, details } = editResult(remainingLines(funnel, wording), undefined, {
      ...funnel.toJson(),
      interrupted: true,
    });
    return { ok: false, notes, summary, details };
  });
  return mineResult(await mine(projects, options, funnel), options);
}

function wordingOf({ tickets, tested, dryRun }: MineOptions): FunnelWording {
  return { unit: tickets === undefined || tested ? 'commit' : 'ticket', dryRun };
}

/** Reports a run of the miner. A project that could not be read fails it only under `--strict`, or if all did. */
function mineResult(mined: MiningResult, options: MineOptions): CommandResult {
  const { dryRun, strict, limit } = options;
  const { unit } = wordingOf(options);
  const { funnel, audited } = mined;
  const sizes = unit === 'ticket' && mined.labelSizes.length > 0 ? labelSizes(mined.labelSizes) : undefined;
  const flagged = audited?.caveats.filter(isFlagged).length;
  const lines = [
    ...remainingLines(funnel, wordingOf(options)),
    ...(funnel.total('kept').all + funnel.total('candidate').all === limit
      ? [`Stopped at \`--limit ${limit}\`, so the counts above are only of what came before.`]
      : []),
    ...(sizes?.lines ?? []),
    totalLine(mined, dryRun && `${unit}s`),
    ...(flagged ? [`The audit flagged ${counted(flagged, 'new record')}: see caveats.jsonl.`] : []),
  ];
  const failsStrict = strict && (funnel.failedProjects > 0 || funnel.total('error').all > 0);
  const closing = failsStrict ? ['A project or a commit could not be read, which `--strict` counts as a failure.'] : [];
  const result = editResult(lines, audited?.rebuilt, { ...funnel.toJson(), labelSizes: sizes?.json }, closing);
  if (funnel.failedProjects < funnel.projectCount) return { ...result, ok: result.ok && !failsStrict };
  const failure = new DatasheetError(
    'network',
    'No project could be read, for the reasons above. If one was not found, check its name, or pass local clones with `--mirror DIR`.',
  );
  return {
    ok: false,
    failure,
    notes: editResult(lines.slice(0, -1), undefined, {}).summary,
    summary: [],
    details: result.details,
  };
}

function totalLine({ funnel, file }: MiningResult, dryRunOf: 'commits' | 'tickets' | false | undefined): string {
  const candidates = funnel.total('candidate').all;
  if (dryRunOf === 'commits')
    return `A real run would try ${counted(candidates, 'commit')}.${candidates > 0 ? ' `--json` lists them.' : ''}`;
  const { all, heldOut } = funnel.total('kept');
  if (dryRunOf === 'tickets') return `A real run would add ${counted(all, 'record')}.`;
  if (all === 0) return 'No new record was found.';
  return `Added ${counted(all - heldOut, 'record')} to ${file}${heldOut > 0 ? `, and ${withCommas(heldOut)} to the held-out file` : ''}.`;
}
