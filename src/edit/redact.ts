import { clearCaches } from '../cache/folders.ts';
import { eachPiece, type OpenFile } from '../corpus/open.ts';
import { type Dataset, openDataset, requireRecords, rootOf } from '../dataset/open.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import { valueDigest } from '../model/record-digest.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import { readLeniently } from '../source/source.ts';
import { formatNotes, NOTES_FILE, readNotes, withheldPath } from '../stored/withheld.ts';
import { editByHandError } from './by-hand.ts';
import { ErrataFile } from './errata-file.ts';
import { openWithheld } from './interleave.ts';
import { findMentions } from './mentions.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { addressPattern, occurrencesOf, redactStored, redactValue } from './redact-text.ts';
import { requireCorpusFile, startRewrite } from './rewrite.ts';

export interface Redaction {
  records: number;
  /** The paths of the licence texts that hold the address. They are not redacted, since they must stay exact copies. */
  texts: string[];
  /** The places where other files that could be committed, such as the maintainer's prose, still have the address. */
  mentions: Position[];
  rebuilt: Rebuilt;
}

interface RedactedFile {
  changes: (Position & { before: string; after: string })[];
  /** Replaces the file with its redacted version. Absent if the tool cannot write the file's format. */
  commit?: () => void;
}

const ERRATUM = 'An email address was replaced with `[redacted]`.';

/**
 * The `redact` command: replaces one address everywhere in the corpus, and then rebuilds. The withheld records are
 * redacted too, so that restoring them cannot bring the address back.
 */
export async function redact(address: string, options: BuildOptions): Promise<Redaction> {
  if (!/^[\p{L}\d_.%+'-]+@[a-z\d-]+(\.[a-z\d-]+)+$/iu.test(address)) {
    throw new DatasheetError('bad-usage', 'That is not an email address. Give it bare, as name@example.org.');
  }
  const root = rootOf(options);
  const dataset = requireRecords(await openDataset(options), '`redact`');
  const { source, config } = dataset;
  const [errata, notes, texts] = await Promise.all([
    ErrataFile.open(source),
    readNotes(source),
    textsHolding(address, dataset),
  ]);

  // These files are JSON objects, which can have the address outside their records. There it is only reported.
  const jsonObjectFiles = new Set<string>();
  const { records, byHandError } = await Transaction.run(root, async (transaction) => {
    const published: RedactedFile[] = [];
    const withheld: RedactedFile[] = [];
    for (const path of new Set([...dataset.files, ...dataset.sets].map((file) => file.path))) {
      const opened = await requireCorpusFile(root, path, config);
      if (opened.shape && opened.format) jsonObjectFiles.add(path);
      published.push(await redactFile(root, transaction, path, opened, address));
      const withheldFile = await openWithheld(source, path, config);
      if (withheldFile) withheld.push(await redactFile(root, transaction, withheldPath(path), withheldFile, address));
    }
    const changed = [...published, ...withheld].filter(({ changes }) => changes.length > 0);
    if (changed.length === 0 && texts.length === 0) {
      throw new DatasheetError(
        'bad-usage',
        'No record has that address. Check its spelling; `datasheet explain emails` lists the records that have any.',
      );
    }
    const byHandError = editByHandError(
      changed.flatMap(({ changes, commit }) => (commit ? [] : changes)),
      'Redact',
      '`datasheet erratum`',
    );
    if (byHandError && changed.every(({ commit }) => !commit)) throw byHandError;

    const errataChanges = published
      .flatMap(({ changes, commit }) => (commit ? changes : []))
      .map(({ before, after }) => ({ before, after }));
    if (errataChanges.length > 0) errata.add(ERRATUM, errataChanges);
    await errata.save(transaction);
    for (const { commit } of changed) commit?.();

    // A note finds its withheld record by digest, and redacting a record changes its digest.
    const newDigests = new Map(withheld.flatMap(({ changes }) => changes).map(({ before, after }) => [before, after]));
    for (const note of [...notes.values()].flat()) note.digest = newDigests.get(note.digest) ?? note.digest;
    if (newDigests.size > 0) transaction.write(NOTES_FILE, formatNotes(notes));
    return { records: errataChanges.length, byHandError };
  });
  clearCaches('tallies', 'stagedChecks');
  const rebuilt = byHandError ?? (await rebuildAfterEdit(options));
  const handledFiles = new Set([...texts, ...[...dataset.files, ...dataset.sets].map(({ path }) => path)]);
  return {
    records,
    texts,
    rebuilt,
    mentions: (await findMentions(root, addressPattern(address))).filter(
      ({ file }) => !handledFiles.has(file) || jsonObjectFiles.has(file),
    ),
  };
}

async function redactFile(
  root: string,
  transaction: Transaction,
  file: string,
  opened: OpenFile,
  address: string,
): Promise<RedactedFile> {
  const { format } = opened;
  const rewrite = format && startRewrite(root, transaction, file, opened);
  const changes: RedactedFile['changes'] = [];
  for await (const piece of eachPiece(opened)) {
    const { fields = {}, line, item } = piece;
    const before = valueDigest(fields);
    const after = valueDigest(redactValue(fields, address));
    if (before !== after) {
      changes.push({ file, line, item, before, after });
      if (format) piece.bytes = Buffer.from(redactStored(Buffer.from(piece.bytes).toString(), address, format.isJson));
    }
    await rewrite?.write(piece);
  }
  await rewrite?.close();
  return { changes, commit: rewrite?.commit };
}

async function textsHolding(address: string, { source, config }: Dataset): Promise<string[]> {
  const files = await source.list(config.licenses.directory);
  const texts = await Promise.all(files.map(({ path }) => readLeniently(source, path)));
  return files.filter((_, index) => occurrencesOf(address, texts[index] ?? '').length > 0).map(({ path }) => path);
}
