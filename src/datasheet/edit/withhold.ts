import { coveringEntry, targetKey } from '../../dataset/config/removed.ts';
import { type Dataset, openDataset, requireRecords } from '../../dataset/open.ts';
import { CITATION_ROLES } from '../../dataset/records/citation.ts';
import type { Role } from '../../dataset/records/record.ts';
import type { Code } from '../../dataset/report/finding.ts';
import { clearCaches } from '../../dataset/storage/cache/folders.ts';
import { Decisions } from '../../dataset/storage/formats/decisions.ts';
import { EVIDENCE_FILES, formatEvidence } from '../../dataset/storage/formats/evidence.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { beforeIdentification } from '../build/identified-licenses.ts';
import { licenseSources, reviewLicenses } from '../build/review-licenses.ts';
import { countCorpus } from '../figures/compute/count-corpus.ts';
import { compareAhead } from '../history/compare-ahead.ts';
import { claimKey } from '../licenses/claims.ts';
import { problemOf } from '../licenses/findings.ts';
import { readPolicy } from '../licenses/policy.ts';
import { applyMoves } from './apply-moves.ts';
import { ErrataFile } from './errata-file.ts';
import { findMoves, type Move, type RecordSelection } from './find-moves.ts';
import { findWithheld, unmatchedAdvice } from './find-withheld.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { type EditOptions, runEdit } from './run-edit.ts';
import { dropByHandError } from './unwritable-formats.ts';
import { editDecisions, liftDecisions, noteProject, noteRecords } from './update-decisions.ts';
import { addWithheldErratum, BY_NAME, retractWithheldErratum } from './withheld-errata.ts';

export interface WithholdOptions extends EditOptions {
  /** Move the records of these owners or projects, whatever the licence rules say of them. */
  project?: string[];
  restore?: boolean;
  dryRun?: boolean;
}

export interface WithholdResult {
  moves: Move[];
  /** In a dry run, the number of records whose licence texts could not be fetched. They may yet be refused. */
  unjudged?: number;
  /** The result of the rebuild. Absent in a dry run. */
  rebuilt?: Rebuilt;
}

type WithholdSelection = RecordSelection & Pick<WithholdResult, 'unjudged'>;

/** The findings that justify withholding a record. Each is permanent, whereas an unreachable repository may return. */
const WITHHOLDING_CODES: Code[] = [
  'removed-project',
  'license-not-allowed',
  'license-missing',
  'license-mismatch',
  'license-modified',
];

/** Moves the records that the licence rules refuse to `.withheld/`, or back, and then rebuilds. */
export function withhold(options: WithholdOptions): Promise<WithholdResult> {
  if (options.dryRun) return moveRecords(options, undefined);
  const command = options.restore ? 'withhold --restore' : 'withhold';
  return runEdit(options, [command, ...(options.project ?? [])], (edit) => moveRecords(options, edit));
}

/** Without an `edit`, only finds the records. */
async function moveRecords(options: WithholdOptions, edit: Edit | undefined): Promise<WithholdResult> {
  // The erratum lists the withheld records that HEAD has.
  const onListed = edit && !options.restore ? compareAhead : undefined;
  const dataset = requireRecords(await openDataset({ ...options, onListed }), '`withhold`');
  const named = options.project ?? [];
  let selection: WithholdSelection;
  if (options.restore) selection = selectToRestore(dataset, named);
  else if (named.length > 0) selection = selectByName(named);
  else selection = await selectRefused(dataset, options);

  const withheld = await findWithheld(dataset);
  const found = await findMoves(dataset, withheld, selection, edit);
  for (const file of options.restore ? withheld.unmatched : []) {
    if (found.length === 0) throw new DatasheetError('bad-input', unmatchedAdvice(file), { file });
    options.onNote?.(unmatchedAdvice(file));
  }
  // In a clone that has no `.withheld/`, a restore can still let `mine` find a project's records again.
  const withoutRecords = named.filter((name) => !found.some((move) => coveringEntry([name], move)));
  const trial = await Decisions.read(dataset.source);
  const canLift = (name: string): boolean =>
    !coveringEntry(dataset.config.removed, { project: targetKey(name) }) &&
    liftDecisions(trial, name, dataset.config, false);
  const unknown = withoutRecords.find((name) => !options.restore || !canLift(name));
  if (unknown !== undefined) {
    const which = options.restore ? 'withheld record that is not also under `removed`' : 'record in the corpus';
    throw new DatasheetError(
      'bad-usage',
      `No ${which} is from ${quoted(unknown)}. Give an OWNER or OWNER/NAME as the records spell it.`,
    );
  }
  if (!edit) return { moves: found, unjudged: selection.unjudged };
  const moves = found.filter(({ canRewrite }) => canRewrite);
  if (moves.length > 0) {
    const errata = await ErrataFile.open(edit.source);
    if (options.restore) await retractWithheldErratum(dataset, moves, errata);
    else await addWithheldErratum(dataset, moves, errata, named.length > 0 ? 'byName' : 'byLicense');
    await errata.save(edit);
    await applyMoves(edit, dataset, withheld, selection, moves);
    if (!options.restore) dropQuotingEvidence(dataset, moves, edit);
    // The cache may have one of these records as the example.
    if (!options.restore) clearCaches('counts');
  }
  await editDecisions(edit, async (decisions) => {
    const { config } = dataset;
    const records = found.filter(({ isCopy }) => !isCopy);
    if (options.restore) {
      for (const project of distinct(records.flatMap(({ project }) => project ?? [])))
        liftDecisions(decisions, project, config, true);
      for (const name of withoutRecords) liftDecisions(decisions, name, config, false);
    } else if (named.length === 0) noteRecords(decisions, 'refused', records, config.removed);
    else for (const name of named) await noteProject(decisions, name, records, config, options);
  });
  await edit.commit();
  for (const name of withoutRecords)
    options.onNote?.(`This clone has no withheld record of ${name}, but \`mine\` may now add its records again.`);
  const byHandError = dropByHandError(found);
  if (byHandError && moves.length === 0) throw byHandError;
  return { moves, rebuilt: byHandError ?? (await rebuildAfterEdit(options, { mayBeEmpty: moves.length > 0 })) };
}

/** A withheld record's text must not stay in the dataset as a caveat's evidence, nor its project's code as a mutant. */
function dropQuotingEvidence({ config }: Dataset, moves: Move[], edit: Edit): void {
  const withheld = new Set(moves.map(({ digest }) => digest));
  const caveats = [...(config.evidence?.caveats?.values() ?? [])];
  const kept = caveats.filter(
    ({ digest, evidence = {} }) => !withheld.has(digest) || Object.keys(evidence).length === 0,
  );
  if (kept.length < caveats.length) edit.write(EVIDENCE_FILES.caveats, formatEvidence(kept));

  // The mutants of a record's earlier version have its id, but another digest.
  const names = new Set(moves.map(({ id = null, project = '' }) => JSON.stringify([id, project])));
  const mutants = [...(config.evidence?.mutants?.values() ?? [])];
  const others = mutants.filter(
    ({ id, project, digest }) => !withheld.has(digest) && !names.has(JSON.stringify([id, project])),
  );
  if (others.length < mutants.length) edit.write(EVIDENCE_FILES.mutants, formatEvidence(others));
}

async function selectRefused(dataset: Dataset, options: WithholdOptions): Promise<WithholdSelection> {
  const { config } = dataset;
  const sources = licenseSources(options);
  const policy = readPolicy(config);
  const counts = await countCorpus(beforeIdentification(dataset));
  const { reviewed } = await reviewLicenses(dataset, counts, policy, sources);
  const reasons = new Map(
    reviewed.flatMap((review) => {
      const problem = problemOf(review);
      return problem && WITHHOLDING_CODES.includes(problem.code)
        ? [[review.claim.key, `${problem.code}: ${problem.cause}`] as const]
        : [];
    }),
  );
  const unjudged = reviewed
    .filter(({ outcome }) => outcome.status === 'unfetched' || outcome.status === 'unreachable')
    .reduce((sum, { claim }) => sum + claim.records, 0);
  const roles: Role[] = ['project', 'url', 'license', ...CITATION_ROLES];
  return {
    direction: 'withhold',
    roles,
    unjudged,
    reasonFor: (entry) => reasons.get(claimKey(entry, config.licenses.texts)),
  };
}

function selectByName(names: string[]): RecordSelection {
  return {
    direction: 'withhold',
    roles: ['project', 'url'],
    reasonFor: ({ role }) => (coveringEntry(names, role) ? BY_NAME : undefined),
  };
}

/** Selects the withheld records to restore. Taken-down records stay withheld until their `removed` entry is deleted. */
function selectToRestore({ config }: Dataset, names: string[]): RecordSelection {
  return {
    direction: 'restore',
    withTable: true,
    roles: ['project', 'url'],
    reasonFor: ({ role }, note) =>
      !coveringEntry(config.removed, role) && (names.length === 0 || coveringEntry(names, role))
        ? note?.reason
        : undefined,
  };
}
