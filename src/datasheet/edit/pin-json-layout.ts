import { isDeepStrictEqual } from 'node:util';
import { CONFIG_FILE, parseConfig } from '../../dataset/config/config.ts';
import { withMapEntries } from '../../dataset/config/edit.ts';
import type { JsonRecords } from '../../dataset/config/schema.ts';
import type { CorpusFile } from '../../dataset/corpus/files.ts';
import { type JsonSettings, jsonRecordsFor } from '../../dataset/corpus/json/settings.ts';
import { closeUnread, openCorpusFile, storageOf } from '../../dataset/corpus/open.ts';
import { readRecordFields } from '../../dataset/corpus/record-fields.ts';
import { fileChunks } from '../../dataset/git/chunks.ts';
import type { Source } from '../../dataset/git/source.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { decode } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';

/**
 * Sets `jsonRecords` in the config for each `.json` file whose layout would be detected differently after an edit. For
 * example, once a list is emptied, nothing shows that it held the records. `drafts` maps each edited file to the
 * temporary file that holds its new content.
 */
export async function pinJsonLayout(
  { source, config, files: corpus, sets }: Dataset,
  files: CorpusFile[],
  drafts: Map<string, string>,
  edit: Edit,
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
    const before = await detectJsonRecords(source, path, config);
    if (before !== undefined && !isDeepStrictEqual(before, await detectJsonRecords(edited, path, settings)))
      entries[path] = before;
  }
  if (Object.keys(entries).length === 0) return;
  const text = decode((await edit.read(CONFIG_FILE)) ?? new Uint8Array(), { file: CONFIG_FILE });
  const withEntries = withMapEntries(text, 'jsonRecords', entries);
  parseConfig(withEntries);
  edit.write(CONFIG_FILE, withEntries);
}

/** Detects where a JSON file keeps its records. Returns undefined for a top-level array or an unreadable file. */
async function detectJsonRecords(
  source: Source,
  file: string,
  settings: JsonSettings,
): Promise<JsonRecords | undefined> {
  try {
    const opened = await openCorpusFile(source, file, settings);
    await closeUnread(opened);
    return opened?.jsonRecords;
  } catch (error) {
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
