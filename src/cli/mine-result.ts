import type { MineOptions, MiningResult } from '../benchmark/mine/mine.ts';
import { labelSizes } from '../benchmark/mine/tickets/label-sizes.ts';
import { isFlagged } from '../dataset/records/evidence.ts';
import { DatasheetError } from '../dataset/text/failure.ts';
import { counted, withCommas } from '../dataset/text/phrases.ts';
import { editResult } from './edit-result.ts';
import { funnelLines } from './funnel-lines.ts';
import type { CommandResult } from './result.ts';

/** Reports a run of the miner. A project that could not be read fails it only under `--strict`, or if all did. */
export function mineResult(mined: MiningResult, { dryRun, tickets, strict, limit }: MineOptions): CommandResult {
  const { funnel, audited } = mined;
  const sizes = tickets !== undefined && mined.labelSizes.length > 0 ? labelSizes(mined.labelSizes) : undefined;
  const flagged = audited?.caveats.filter(isFlagged).length;
  const lines = [
    ...(sizes?.lines ?? []),
    ...funnelLines(funnel, tickets === undefined ? 'commit' : 'ticket', dryRun),
    ...(funnel.total('kept').all + funnel.total('candidate').all === limit
      ? [`Stopped at \`--limit ${limit}\`, so the counts above are only of what came before.`]
      : []),
    totalLine(mined, dryRun && (tickets === undefined ? 'commits' : 'tickets')),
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
