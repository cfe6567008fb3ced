import type { Config } from '../config/config.ts';
import type { Source } from '../git/source.ts';
import { DatasheetError } from '../text/failure.ts';
import { distinct } from '../text/order.ts';
import { decompressed } from './compression.ts';
import type { CorpusFile } from './files.ts';
import { peekForm, readJson } from './json/json.ts';
import { eachPiece, storageOf } from './open.ts';

/**
 * Reads the field names of the first record in each file that is an array or JSON Lines. A `.json` file that is one
 * object with much the same fields can then be recognised as one record. Returns undefined unless there are several
 * JSON files and at least one is named `.json`.
 */
export async function readRecordFields(source: Source, files: CorpusFile[]): Promise<Config['recordFields']> {
  const paths = distinct(files.map(({ path }) => path)).filter((path) => storageOf(path).kind?.includes('json'));
  if (paths.length < 2 || paths.every((path) => storageOf(path).kind !== 'json')) return undefined;
  const found: string[] = [];
  for (const path of paths) {
    const names = await firstFieldNames(source, path).catch((error) => {
      // A damaged file is reported when its records are read.
      if (!(error instanceof DatasheetError)) throw error;
    });
    if (names) found.push(JSON.stringify(distinct(names)));
  }
  return distinct(found).map((names) => JSON.parse(names));
}

async function firstFieldNames(source: Source, file: string): Promise<string[] | undefined> {
  const stored = await source.open(file);
  if (!stored) return undefined;
  const { kind, compression } = storageOf(file);
  const { form, chunks } = await peekForm(
    compression ? decompressed(stored, compression, file) : stored,
    file,
    kind === 'json',
  );
  if (form === 'object') return undefined;
  for await (const { fields } of eachPiece(await readJson(chunks, file, false, {})))
    if (fields) return Object.keys(fields);
  return undefined;
}
