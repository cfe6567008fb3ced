import { resolve } from 'node:path';
import { eachPiece, type OpenFile, openCorpusFile } from '../corpus/open.ts';
import type { Piece } from '../corpus/piece.ts';
import type { RecordChange } from '../ledger/errata.ts';
import { formatNotes, NOTES_FILE, readNotes, withheldPath } from '../ledger/withheld.ts';
import type { BuildOptions } from '../model/api.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Fields, isFields, type Value } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import { skim } from '../model/text.ts';
import { type Dataset, openDataset } from '../pipeline/survey.ts';
import { Transaction } from '../plan/transaction.ts';
import { workTree } from '../source/work-tree.ts';
import { ErrataFile } from './errata-file.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { occurrencesOf, redactStored } from './redact-bytes.ts';
import { requireCorpusFile, startRewrite } from './rewrite.ts';

export interface Redaction {
  records: number;
  /** The licence texts that hold the address. They must stay byte for byte. */
  texts: string[];
  rebuilt: Rebuilt;
}

const ERRATUM = 'An email address was replaced with `[redacted]`.';

/** Replaces one address everywhere in the corpus, and in the withheld records, so that a restore cannot bring it back. */
export async function redact(address: string, options: BuildOptions): Promise<Redaction> {
  if (!/^[\p{L}\d_.%+'-]+@[a-z\d-]+(\.[a-z\d-]+)+$/iu.test(address)) {
    throw new DatasheetError('bad-usage', 'That is not an email address. Give it bare, as name@example.org.');
  }
  const root = resolve(options.cwd ?? '.');
  const dataset = await openDataset(workTree(root), options.onProgress);
  const { source } = dataset;
  const [errata, notes, texts] = await Promise.all([
    ErrataFile.open(source),
    readNotes(source),
    textsHolding(address, dataset),
  ]);

  const records = await Transaction.run(root, async (transaction) => {
    const published: RecordChange[] = [];
    const commits: (() => void)[] = [];
    for (const { path } of dataset.files) {
      const rewrite = async (file: string, opened: OpenFile | undefined): Promise<RecordChange[]> => {
        const { changes, commit } = opened
          ? await redactFile(root, transaction, file, opened, address)
          : { changes: [], commit: undefined };
        if (commit && changes.length > 0) commits.push(commit);
        return changes;
      };
      for (const change of await rewrite(path, await requireCorpusFile(root, path))) published.push(change);
      const renamed = new Map(
        (await rewrite(withheldPath(path), await openCorpusFile(source, withheldPath(path)))).map(
          ({ before, after }) => [before, after],
        ),
      );
      for (const note of notes.get(path) ?? []) note.digest = renamed.get(note.digest) ?? note.digest;
    }
    if (commits.length === 0 && texts.length === 0) {
      throw new DatasheetError(
        'bad-usage',
        'No record has that address. Check its spelling; `datasheet explain emails` lists the records that have any.',
      );
    }
    if (published.length > 0) errata.add(ERRATUM, published);
    await errata.save(transaction);
    for (const commit of commits) commit();
    if (notes.size > 0) transaction.place(transaction.draft(formatNotes(notes)), NOTES_FILE);
    return published.length;
  });
  return { records, texts, rebuilt: await rebuildAfterEdit(options) };
}

async function redactFile(
  root: string,
  transaction: Transaction,
  file: string,
  opened: OpenFile,
  address: string,
): Promise<{ changes: RecordChange[]; commit(): void }> {
  const rewrite = await startRewrite(root, transaction, file, opened);
  const changes: RecordChange[] = [];
  for await (const piece of eachPiece(opened)) {
    const { fields } = piece;
    const [before, after] = fields ? [valueDigest(fields), valueDigest(redactValue(fields, address))] : [];
    if (before === undefined || before === after) {
      await rewrite.write(piece);
      continue;
    }
    changes.push({ before, after });
    await rewrite.write(redactPiece(piece, address, opened));
  }
  await rewrite.close();
  return { changes, commit: rewrite.commit };
}

function redactPiece(piece: Piece, address: string, { format }: OpenFile): Piece {
  return { ...piece, bytes: Buffer.from(redactStored(Buffer.from(piece.bytes).toString(), address, format.isJson)) };
}

function redactValue(value: Value, address: string): Value {
  if (typeof value === 'string') return value.includes('@') ? redactStored(value, address, false) : value;
  if (Array.isArray(value)) return value.map((item) => redactValue(item, address));
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redactValue(key, address), redactValue(item, address)]),
  ) as Fields;
}

async function textsHolding(address: string, { source, config }: Dataset): Promise<string[]> {
  const files = await source.list(config.licenses.directory);
  const texts = await Promise.all(files.map(({ path }) => source.read(path)));
  return files
    .filter((_, index) => occurrencesOf(address, skim(texts[index] ?? new Uint8Array())).length > 0)
    .map(({ path }) => path);
}
