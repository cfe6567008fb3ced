import { creditedAmong } from '../build/takedown.ts';
import { clearCaches } from '../cache/folders.ts';
import { CONFIG_FILE, parseConfig } from '../config/config.ts';
import { withListItem } from '../config/edit.ts';
import { openDataset, rootOf } from '../dataset/open.ts';
import { coveringEntry, hiddenEntry, namePattern, targetKey } from '../licenses/removed.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';
import { escapesFolder } from '../model/project.ts';
import type { Entry } from '../model/record.ts';
import { decode } from '../model/text.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import { workTree } from '../source/work-tree.ts';
import { EVIDENCE_FILES, formatEvidence } from '../stored/evidence.ts';
import { leftToDrop } from './by-hand.ts';
import { ErrataFile } from './errata-file.ts';
import { findMentions } from './mentions.ts';
import { applyMoves, findMoves, type Move, type Selection } from './move.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { scrubReleases } from './release.ts';
import { addWithheldErratum } from './withheld-errata.ts';

export interface RemoveOptions extends BuildOptions {
  /** Write the name under `removed`, not its hash. */
  public?: boolean;
}

export interface Takedown {
  moves: Move[];
  /** With those that could not be moved. Unknown where the corpus is not here. */
  records: number | undefined;
  rebuilt: Rebuilt;
  /** Where a file that goes into git still has the name: the maintainer's prose, or another record. */
  mentions: Position[];
}

/** A takedown in one step: bars an owner or a project, withholds its records, and clears it from the outputs. */
export async function remove(target: string, options: RemoveOptions): Promise<Takedown> {
  if (escapesFolder(targetKey(target))) {
    throw new DatasheetError(
      'bad-usage',
      `${quoted(target)} is not a name. Give OWNER, OWNER/NAME or the repository's URL.`,
    );
  }
  const root = rootOf(options);
  const source = workTree(root);
  const dataset = await openDataset(options);
  const isTheirs = ({ role }: Entry): boolean => coveringEntry([target], role) !== undefined;
  const selection: Selection = {
    direction: 'withhold',
    withTable: true,
    why: (entry) => (isTheirs(entry) ? 'removed on request' : undefined),
  };
  const found = await findMoves(dataset, selection);
  const moves = found.filter(({ canRewrite }) => canRewrite);

  const errata = await ErrataFile.open(source);
  const name = namePattern([target, ...new Set(found.flatMap(({ project }) => project ?? []))]);
  if (!options.public) errata.scrub(name);
  await addWithheldErratum(root, dataset, found, errata, 'Records were removed on request.');

  await Transaction.run(root, async (transaction) => {
    // The bar goes up first: from then on, even a killed run leaves a build that refuses the records.
    if (!coveringEntry(dataset.config.removed, { project: targetKey(target) })) {
      const text = decode((await source.read(CONFIG_FILE)) ?? new Uint8Array(), { file: CONFIG_FILE });
      const edited = withListItem(text, 'removed', options.public ? target.trim() : hiddenEntry(target));
      parseConfig(edited);
      transaction.write(CONFIG_FILE, edited);
    }
    await errata.save(transaction);
    if (!options.public) await scrubReleases(dataset, name, isTheirs, transaction);
    for (const kind of ['caveats', 'verdicts'] as const) {
      const rows = [...(dataset.config.evidence?.[kind]?.values() ?? [])];
      const kept = rows.filter(({ project }) => project.search(name) !== 0);
      if (kept.length < rows.length) transaction.write(EVIDENCE_FILES[kind], formatEvidence(kept));
    }
    if (moves.length > 0) await applyMoves(root, dataset, selection, moves, transaction);
  });
  clearCaches('tallies', 'stagedChecks');

  // Offline, since another project's network fault must not hold it up.
  const isTakedown = found.length + creditedAmong([target], dataset.lock).length > 0;
  const rebuilt = await rebuildAfterEdit({ ...options, offline: true }, { mayBeEmpty: isTakedown, isTakedown });
  const isSeen = !dataset.isCorpusAbsent && (found.length > 0 || !isTakedown || !(rebuilt instanceof DatasheetError));
  const byHand = leftToDrop(found);
  return {
    moves: moves.filter(({ isCopy }) => !isCopy),
    records: isSeen ? found.filter(({ isCopy }) => !isCopy).length : undefined,
    rebuilt: byHand ?? rebuilt,
    mentions: options.public ? [] : await findMentions(root, name),
  };
}
