import { CONFIG_FILE, type Config, parseConfig } from '../../dataset/config/config.ts';
import { withListItem } from '../../dataset/config/edit.ts';
import { coveringEntry, hiddenEntry, targetKey } from '../../dataset/config/removed.ts';
import { openDataset, rootOf } from '../../dataset/open.ts';
import type { Entry } from '../../dataset/records/record.ts';
import { EVIDENCE_FILES, EVIDENCE_KINDS, formatEvidence } from '../../dataset/storage/formats/evidence.ts';
import { readReleases } from '../../dataset/storage/formats/releases.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { decode } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import { lockedProjectsMatching } from '../build/takedown.ts';
import { compareAhead } from '../history/compare-ahead.ts';
import { ignoreContentError } from '../history/history.ts';
import { applyMoves } from './apply-moves.ts';
import { ErrataFile } from './errata-file.ts';
import { findMoves, type Move, type RecordSelection } from './find-moves.ts';
import { findWithheld } from './find-withheld.ts';
import { forgetCached } from './forget-cached.ts';
import { findMentions, findNamedPaths, notePrivateMentions } from './mentions.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { removedNames } from './removed-names.ts';
import { type EditOptions, runEdit } from './run-edit.ts';
import { scrubReleases } from './scrub-releases.ts';
import { unlistFromFile, withoutListedProjects } from './unlist-projects.ts';
import { dropByHandError } from './unwritable-formats.ts';
import { editDecisions, noteProject } from './update-decisions.ts';
import { addWithheldErratum } from './withheld-errata.ts';

export interface RemoveOptions extends EditOptions {
  /** Write the plain name under `removed` in the config, instead of its hash. */
  public?: boolean;
}

export interface Takedown {
  moves: Move[];
  /** How many records matched, including any that could not be moved. Undefined if the corpus could not be read. */
  records: number | undefined;
  rebuilt: Rebuilt;
  /** The places where a file that could be committed may still have the name, such as prose or another record. */
  mentions: Position[];
  /** The files whose path has the name. For a corpus file that had its records, the name's last part is enough. */
  namedFiles: string[];
}

/**
 * The `remove` command: adds an owner or a project to `removed` in the config, withholds its records, and clears its
 * name from the outputs.
 */
export async function remove(target: string, options: RemoveOptions): Promise<Takedown> {
  if (escapesFolder(targetKey(target))) {
    throw new DatasheetError(
      'bad-usage',
      `${quoted(target)} is not a name. Give OWNER, OWNER/NAME or the repository's URL.`,
    );
  }
  const args = options.public ? [target, '--public'] : [target];
  return runEdit(options, ['remove', ...args], (edit) => takeDown(target, options, edit));
}

async function takeDown(target: string, options: RemoveOptions, edit: Edit): Promise<Takedown> {
  const root = rootOf(options);
  const { source } = edit;
  const dataset = await openDataset({ ...options, mayBeIncomplete: true, onListed: compareAhead });
  const isTakenDown = ({ role }: Entry): boolean => coveringEntry([target], role) !== undefined;
  const selection: RecordSelection = {
    direction: 'withhold',
    withTable: true,
    roles: ['project', 'url'],
    reasonFor: (entry) => (isTakenDown(entry) ? 'removed on request' : undefined),
  };
  const withheld = await findWithheld(dataset);
  const found = await findMoves(dataset, withheld, selection, edit);
  const moves = found.filter(({ canRewrite }) => canRewrite);

  const errata = await ErrataFile.open(source);
  // A damaged file of releases must not block a takedown. The rebuild reports it, and it is listed if it has the name.
  const releases = (await readReleases(source).catch(ignoreContentError)) ?? new Map();
  const names = removedNames(target, dataset, { moves: found, errata: errata.entries, releases });
  errata.clearIds(names.covers);
  if (!options.public) errata.scrub(names.hide);
  await addWithheldErratum(dataset, found, errata, 'takedown');

  const { removed } = dataset.config;
  const isListed = coveringEntry(removed, { project: targetKey(target) }) !== undefined;
  const newEntry = isListed ? undefined : options.public ? target.trim() : hiddenEntry(target);
  const unlistedFrom = await editConfig(target, newEntry, options, dataset.config, edit);
  const config = { ...dataset.config, removed: newEntry ? [...removed, newEntry] : removed };
  const records = found.filter(({ isCopy }) => !isCopy);
  await editDecisions(edit, (decisions) => noteProject(decisions, target, records, config, options));
  await errata.save(edit);
  if (!options.public) await scrubReleases(dataset, releases, names, isTakenDown, edit);
  for (const kind of EVIDENCE_KINDS) {
    const rows = [...(dataset.config.evidence?.[kind]?.values() ?? [])];
    const kept = rows.filter(({ project }) => !names.isProject(project));
    if (kept.length < rows.length) edit.write(EVIDENCE_FILES[kind], formatEvidence(kept));
  }
  if (moves.length > 0) await applyMoves(edit, dataset, withheld, selection, moves);
  // Clear the caches first, so that they are clear even if this command is killed and another finishes its edit.
  const cacheNote = forgetCached(root, names, found);
  if (cacheNote) options.onNote?.(cacheNote);
  await edit.commit();
  if (unlistedFrom) options.onNote?.(`Deleted it from the projects to mine, in ${unlistedFrom}.`);
  const privateNote = await notePrivateMentions(root, dataset.config, names.findMention);
  if (privateNote) options.onNote?.(privateNote);

  const isTakedown = found.length + lockedProjectsMatching([target], dataset.lock).length > 0;
  // Rebuild offline, so that a network error for some other project cannot hold up the takedown.
  const rebuilt = await rebuildAfterEdit({ ...options, offline: true }, { mayBeEmpty: isTakedown, isTakedown });
  // The last build credited the target, yet no record matched and the rebuild failed: the corpus may be unreadable.
  const mayHaveMissedRecords = found.length === 0 && isTakedown && rebuilt instanceof DatasheetError;
  const isCountKnown = !dataset.isCorpusAbsent && !mayHaveMissedRecords;
  const byHandError = dropByHandError(found);
  return {
    moves: moves.filter(({ isCopy }) => !isCopy),
    records: isCountKnown ? records.length : undefined,
    rebuilt: byHandError ?? rebuilt,
    mentions: options.public ? [] : await findMentions(root, names.findMention),
    namedFiles: options.public
      ? []
      : distinct([
          ...found.map(({ file }) => file).filter(names.isInPath),
          ...(await findNamedPaths(root, names.findMention)),
        ]),
  };
}

/**
 * Adds an entry to `removed` and, unless the target's name may be public, deletes it from `mine.projects`. Returns the file
 * from which it was deleted, if any.
 */
async function editConfig(
  target: string,
  newEntry: string | undefined,
  options: RemoveOptions,
  config: Config,
  edit: Edit,
): Promise<string | undefined> {
  const text = decode((await edit.source.read(CONFIG_FILE)) ?? new Uint8Array(), { file: CONFIG_FILE });
  const unlisted = options.public ? text : withoutListedProjects(text, target);
  const edited = newEntry ? withListItem(unlisted, 'removed', newEntry) : unlisted;
  if (edited !== text) {
    parseConfig(edited);
    edit.write(CONFIG_FILE, edited);
  }
  if (unlisted !== text) return CONFIG_FILE;
  return options.public ? undefined : unlistFromFile(edit, config, target);
}
