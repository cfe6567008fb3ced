import { eachPiece, type OpenFile } from '../../dataset/corpus/open.ts';
import { roleReader } from '../../dataset/corpus/roles.ts';
import { readLeniently } from '../../dataset/git/source.ts';
import { type Dataset, openDataset, requireRecords } from '../../dataset/open.ts';
import type { Fields } from '../../dataset/records/record.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import { clearCaches } from '../../dataset/storage/cache/folders.ts';
import type { NamedRecord } from '../../dataset/storage/formats/errata.ts';
import { formatNotes, NOTES_FILE, readNotes } from '../../dataset/storage/formats/withheld.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import { listed } from '../../dataset/text/phrases.ts';
import { type Position, showPlace } from '../../dataset/text/position.ts';
import { corpusNow, HISTORY_ROLES, ignoreContentError } from '../history/history.ts';
import { ErrataFile } from './errata-file.ts';
import { errataNamer } from './errata-names.ts';
import { findWithheld } from './find-withheld.ts';
import { openWithheld } from './interleave.ts';
import { findMentions } from './mentions.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { addressPattern, occurrencesOf, redactStored, redactValue } from './redact-text.ts';
import { requireCorpusFile, startRewrite } from './rewrite.ts';
import { type EditOptions, runEdit } from './run-edit.ts';
import { editByHandError } from './unwritable-formats.ts';
import { followWithheldEdits } from './withheld-errata.ts';

export interface Redaction {
  records: number;
  /** The paths of the licence texts that hold the address. They are not redacted, since they must stay exact copies. */
  texts: string[];
  /** The places where other files that could be committed, such as the maintainer's prose, still have the address. */
  mentions: Position[];
  rebuilt: Rebuilt;
}

interface RedactedFile {
  file: string;
  isJsonObject: boolean;
  changes: (Position & { before: string; after: string; fields: Fields })[];
  /** Adds the redacted version to the edit. Absent if the tool cannot write the file's format. */
  place?: () => void;
}

const ERRATUM = 'An email address was replaced with `[redacted]`.';

/**
 * The `redact` command: replaces one address everywhere in the corpus, and then rebuilds. The side table and the withheld records are
 * redacted too, so that restoring them cannot bring the address back.
 */
export async function redact(address: string, options: EditOptions): Promise<Redaction> {
  if (!/^[\p{L}\d_.%+'-]+@[\p{L}\d-]+(\.[\p{L}\d-]+)+$/u.test(address)) {
    throw new DatasheetError('bad-usage', 'That is not an email address. Give it bare, as name@example.org.');
  }
  return runEdit(options, ['redact', address.toLowerCase()], (edit) => redactEverywhere(address, options, edit));
}

async function redactEverywhere(address: string, options: EditOptions, edit: Edit): Promise<Redaction> {
  const dataset = requireRecords(await openDataset(options), '`redact`');
  const texts = await textsHolding(address, dataset);
  const paths = distinct([...dataset.files, ...dataset.sets].map(({ path }) => path));
  const published: RedactedFile[] = [];
  for (const path of paths) {
    edit.watch(path);
    published.push(await redactFile(edit, path, await requireCorpusFile(edit.source, path, dataset.config), address));
  }
  const table = dataset.config.projects?.from;
  const others = await redactWithheld(edit, dataset, address);
  const withheldEdits = others.flatMap(({ changes }) => changes);
  if (table !== undefined && !paths.includes(table)) {
    edit.watch(table);
    others.push(await redactFile(edit, table, await requireCorpusFile(edit.source, table, dataset.config), address));
  }
  const changed = [...published, ...others].filter(({ changes }) => changes.length > 0);
  if (changed.length === 0 && texts.length === 0) {
    throw new DatasheetError(
      'bad-usage',
      'No record has that address. Check its spelling; `datasheet explain emails` lists the records that have any.',
    );
  }
  const byHandError = editByHandError(
    changed.flatMap(({ changes, place }) => (place ? [] : changes)),
    'Redact',
    '`datasheet erratum`',
  );
  if (byHandError && changed.every(({ place }) => !place)) throw byHandError;

  const errata = await ErrataFile.open(edit.source);
  // A subset's exact copy of a record is not listed again, since each listing counts as one more record.
  const made = published.flatMap(({ changes, place }) => (place ? changes : []));
  const ownFiles = new Set(corpusNow(dataset).files.map(({ path }) => path));
  const ownDigests = new Set(made.flatMap(({ file, before }) => (ownFiles.has(file) ? before : [])));
  const nameOf = await errataNamer(dataset);
  const withRoles = roleReader(dataset.config, undefined, HISTORY_ROLES);
  const nameAt = (fields: Fields, position: Position): NamedRecord | undefined => {
    try {
      return nameOf(withRoles(fields, position).role);
    } catch (error) {
      // A record whose id cannot be read must still be redacted.
      return ignoreContentError(error);
    }
  };
  const errataChanges = made
    .filter(({ file, before }) => ownFiles.has(file) || !ownDigests.has(before))
    .map(({ before, after, fields, ...position }) => ({ before, after, ...nameAt(fields, position) }));
  const allChanges = [...errataChanges, ...(await followWithheldEdits(dataset, withheldEdits, errata))];
  if (allChanges.length > 0) errata.add({ text: ERRATUM, changes: allChanges });
  errata.clearIds(({ id }) => occurrencesOf(address, id).length > 0);
  errata.scrub((text) => redactStored(text, address, false));
  await errata.save(edit);
  for (const { place } of changed) place?.();
  await updateNotes(edit, changed);
  clearCaches('counts', 'stagedChecks');
  await edit.commit();

  const rebuilt = byHandError ?? (await rebuildAfterEdit(options));
  // A JSON object can have the address outside its records. There it is only reported.
  const handled = new Set([...texts, ...published.flatMap(({ file, isJsonObject }) => (isJsonObject ? [] : file))]);
  const mentions = await findMentions(dataset.root, addressPattern(address));
  const longer = mentions.filter(({ file }) => handled.has(file) && !texts.includes(file));
  if (longer.length > 0 && !byHandError)
    options.onNote?.(`A longer address that contains this one was left as it is, in ${listed(longer.map(showPlace))}.`);
  return { records: errataChanges.length, texts, rebuilt, mentions: mentions.filter(({ file }) => !handled.has(file)) };
}

/** Redacts every file in `.withheld/`, even one whose corpus file is gone. */
async function redactWithheld(edit: Edit, dataset: Dataset, address: string): Promise<RedactedFile[]> {
  const { byFile, unmatched } = await findWithheld(dataset);
  const files = [...Array.from(byFile, ([path, { file }]) => [path, file]), ...unmatched.map((file) => [file, file])];
  const redacted: RedactedFile[] = [];
  for (const [corpusFile, file] of files as [string, string][]) {
    edit.watch(file);
    const opened = await openWithheld(edit.source, corpusFile, dataset.config, file);
    if (opened) redacted.push(await redactFile(edit, file, opened, address));
  }
  return redacted;
}

/** The notes on withheld records find a record by its digest, and redacting a record changes its digest. */
async function updateNotes(edit: Edit, changed: RedactedFile[]): Promise<void> {
  const newDigests = new Map(changed.flatMap(({ changes }) => changes).map(({ before, after }) => [before, after]));
  const update = (digest: string): string => newDigests.get(digest) ?? digest;
  const all = await readNotes(edit.source);
  const before = formatNotes(all);
  for (const fileNotes of all.values()) {
    fileNotes.kept = fileNotes.kept.map(update);
    for (const note of fileNotes.notes) note.digest = update(note.digest);
  }
  if (formatNotes(all) !== before) edit.write(NOTES_FILE, formatNotes(all));
}

async function redactFile(edit: Edit, file: string, opened: OpenFile, address: string): Promise<RedactedFile> {
  const { format } = opened;
  const rewrite = format && startRewrite(edit, file, opened);
  const changes: RedactedFile['changes'] = [];
  for await (const piece of eachPiece(opened)) {
    const { fields = {}, line, item } = piece;
    const before = valueDigest(fields);
    const after = valueDigest(redactValue(fields, address));
    if (before !== after) {
      changes.push({ file, line, item, before, after, fields });
      if (format) piece.bytes = Buffer.from(redactStored(Buffer.from(piece.bytes).toString(), address, format.isJson));
    }
    rewrite?.write(piece);
  }
  await rewrite?.close();
  return { file, isJsonObject: Boolean(opened.shape && format), changes, place: rewrite?.place };
}

async function textsHolding(address: string, { source, config }: Dataset): Promise<string[]> {
  const files = await source.list(config.licenses.directory);
  const texts = await Promise.all(files.map(({ path }) => readLeniently(source, path)));
  return files.filter((_, index) => occurrencesOf(address, texts[index] ?? '').length > 0).map(({ path }) => path);
}
