import { beforeIdentification } from '../build/identified-licenses.ts';
import { licenseSources, reviewLicenses } from '../build/review-licenses.ts';
import { type Dataset, openDataset, requireRecords, rootOf } from '../dataset/open.ts';
import { claimKey } from '../licenses/claims.ts';
import { problemOf } from '../licenses/findings.ts';
import { readPolicy } from '../licenses/policy.ts';
import { coveringEntry } from '../licenses/removed.ts';
import { measureCorpus } from '../measure/measure-corpus.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import type { Code } from '../report/finding.ts';
import { leftToDrop } from './by-hand.ts';
import { ErrataFile } from './errata-file.ts';
import { applyMoves, findMoves, type Move, type Selection } from './move.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { addWithheldErratum, retractWithheldErratum } from './withheld-errata.ts';

export interface WithholdOptions extends BuildOptions {
  /** Take these owners or projects, whatever the licence rules say of them. */
  project?: string[];
  restore?: boolean;
  dryRun?: boolean;
}

export interface Withheld {
  moves: Move[];
  /** In a dry run, the records whose texts could not be had, and which may yet be refused. */
  unjudged?: number;
  /** Absent from a dry run. */
  rebuilt?: Rebuilt;
}

type Refusals = Selection & Pick<Withheld, 'unjudged'>;

/** What is settled for good. A repository that is unreachable today may be back tomorrow. */
const GROUNDS: Code[] = ['removed-project', 'license-not-allowed', 'license-missing', 'license-mismatch'];

/** Moves the records that the licence rules refuse to `.withheld/`, or back, and then rebuilds. */
export async function withhold(options: WithholdOptions): Promise<Withheld> {
  const root = rootOf(options);
  const dataset = requireRecords(await openDataset(options), '`withhold`');
  const named = options.project ?? [];
  const selection: Refusals = options.restore
    ? returning(dataset, named)
    : named.length > 0
      ? byName(named)
      : await refused(dataset, options);

  const found = await findMoves(dataset, selection);
  const unknown = named.find((name) => !found.some((move) => coveringEntry([name], move)));
  if (unknown !== undefined) {
    const which = options.restore ? 'withheld record that is not also under `removed`' : 'record in the corpus';
    throw new DatasheetError(
      'bad-usage',
      `No ${which} is from ${quoted(unknown)}. Give an OWNER or OWNER/NAME as the records spell it.`,
    );
  }
  if (options.dryRun) return { moves: found, unjudged: selection.unjudged };
  const moves = found.filter(({ canRewrite }) => canRewrite);
  if (moves.length > 0) {
    const errata = await ErrataFile.open(dataset.source);
    if (options.restore) await retractWithheldErratum(root, moves, errata);
    else
      await addWithheldErratum(
        root,
        dataset,
        moves,
        errata,
        named.length > 0 ? 'Records were withheld.' : 'Records were withheld under the licence rules.',
      );
    await Transaction.run(root, async (transaction) => {
      await errata.save(transaction);
      await applyMoves(root, dataset, selection, moves, transaction);
    });
  }
  const byHand = leftToDrop(found);
  if (byHand && moves.length === 0) throw byHand;
  return { moves, rebuilt: byHand ?? (await rebuildAfterEdit(options, { mayBeEmpty: moves.length > 0 })) };
}

async function refused(dataset: Dataset, options: WithholdOptions): Promise<Refusals> {
  const { config } = dataset;
  const sources = licenseSources(options);
  const policy = readPolicy(config);
  const measured = await measureCorpus(beforeIdentification(dataset));
  const { reviewed } = await reviewLicenses(dataset, measured, policy, sources);
  const reasons = new Map(
    reviewed.flatMap((ruling) => {
      const objection = problemOf(ruling);
      return objection && GROUNDS.includes(objection.code)
        ? [[ruling.claim.key, `${objection.code}: ${objection.cause}`] as const]
        : [];
    }),
  );
  const unjudged = reviewed
    .filter(({ outcome }) => outcome.status === 'unfetched' || outcome.status === 'unreachable')
    .reduce((sum, { claim }) => sum + claim.records, 0);
  return { direction: 'withhold', unjudged, why: (entry) => reasons.get(claimKey(entry, config.licenses.texts)) };
}

function byName(names: string[]): Selection {
  return {
    direction: 'withhold',
    why: ({ role }) => (coveringEntry(names, role) ? 'named with --project' : undefined),
  };
}

/** A takedown is not undone by a restore: its entry under `removed` must go first. */
function returning({ config }: Dataset, names: string[]): Selection {
  return {
    direction: 'restore',
    withTable: true,
    why: ({ role }, note) =>
      !coveringEntry(config.removed, role) && (names.length === 0 || coveringEntry(names, role))
        ? note?.reason
        : undefined,
  };
}
