import { isDeepStrictEqual } from 'node:util';
import { CONFIG_FILE, parseConfig } from '../config/config.ts';
import { withMapEntries } from '../config/edit.ts';
import type { JsonRecords } from '../config/schema.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { type JsonSettings, jsonRecordsFor } from '../corpus/json-settings.ts';
import { openCorpusFile, storageOf } from '../corpus/open.ts';
import { readRecordFields } from '../corpus/record-fields.ts';
import type { Dataset } from '../dataset/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { decode } from '../model/text.ts';
import type { Transaction } from '../plan/transaction.ts';
import { fileChunks } from '../source/chunks.ts';
import type { Source } from '../source/source.ts';

/**
 * Sets `jsonRecords` for each `.json` file that would be read differently after an edit. A list that is emptied, for
 * one, no longer shows that it held the records. `drafts` maps each edited file to its new version on the disk.
 */
export async function keepJsonRecords(
  { source, config, files: corpus, sets }: Dataset,
  files: CorpusFile[],
  drafts: Map<string, string>,
  transaction: Transaction,
): Promise<void> {
  const open: Source['open'] = async (path) => {
    const draft = drafts.get(path);
    return draft === undefined ? source.open(path) : fileChunks(draft);
  };
  const edited: Source = { ...source, open };
  const settings = { ...config, recordFields: await readRecordFields(edited, [...corpus, ...sets]) };
  const entries: Record<string, JsonRecords> = {};
  for (const { path } of files) {
    if (storageOf(path).kind !== 'json' || jsonRecordsFor(path, config) !== undefined) continue;
    const before = await detected(source, path, config);
    if (before !== undefined && !isDeepStrictEqual(before, await detected(edited, path, settings)))
      entries[path] = before;
  }
  if (Object.keys(entries).length === 0) return;
  const text = decode((await source.read(CONFIG_FILE)) ?? new Uint8Array(), { file: CONFIG_FILE });
  const withEntries = withMapEntries(text, 'jsonRecords', entries);
  parseConfig(withEntries);
  transaction.write(CONFIG_FILE, withEntries);
}

/** Nothing for an array, or for a file that cannot be read. */
async function detected(source: Source, file: string, settings: JsonSettings): Promise<JsonRecords | undefined> {
  try {
    const opened = await openCorpusFile(source, file, settings);
    // Leaving the loop closes the file.
    for await (const _ of opened?.pieces ?? []) break;
    return opened?.jsonRecords;
  } catch (error) {
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
