import { identifyingRoles } from '../../dataset/corpus/json/detect.ts';
import type { JsonSettings } from '../../dataset/corpus/json/settings.ts';
import { eachPiece, openCorpusFile, storageOf } from '../../dataset/corpus/open.ts';
import { readRecordFields } from '../../dataset/corpus/record-fields.ts';
import type { Source } from '../../dataset/git/source.ts';
import { type Fields, KEY_FIELD } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';

/** What the start of a file shows about whether it is part of a corpus. */
export interface Probe {
  path: string;
  /** The first record's fields. Absent if the file has no record, or cannot be read. */
  columns?: string[];
  /** How many records were read. A probe stops at two. */
  records: number;
  /** Whether the file certainly holds records, even if it is damaged. */
  isData: boolean;
  /** Why the file could not be read. */
  readError?: DatasheetError;
}

/** Reads the first two records of each file. */
export async function probeFiles(source: Source, paths: string[]): Promise<Probe[]> {
  const settings = {
    recordFields: await readRecordFields(
      source,
      paths.map((path) => ({ path })),
    ),
  };
  const probes: Probe[] = [];
  for (const path of paths) probes.push(await probe(source, path, settings));
  return probes;
}

async function probe(source: Source, path: string, settings: JsonSettings): Promise<Probe> {
  const isJson = storageOf(path).kind === 'json';
  const records: Fields[] = [];
  try {
    const opened = await openCorpusFile(source, path, settings);
    for await (const { fields } of eachPiece(opened)) if (fields && records.push(fields) === 2) break;
    const [first] = records;
    const isOneObject = isJson && !opened?.format?.isArray && (opened?.shape !== undefined || records.length < 2);
    const roles = identifyingRoles(records, {}).length;
    // A file that is one record needs two identifying roles. With one it could be settings: `{"id": "my-extension"}`.
    const minRoles = opened?.jsonRecords === 'one' ? 2 : 1;
    const isData = first !== undefined && (!isOneObject || roles >= minRoles);
    const columns = first && distinct(Object.keys(first).filter((name) => name !== KEY_FIELD));
    return { path, columns, records: records.length, isData };
  } catch (error) {
    if (!(error instanceof DatasheetError)) throw error;
    // A damaged table or JSON Lines file is still data, and leaving it out would lose its records.
    return { path, records: records.length, isData: !isJson || records.length > 0, readError: error };
  }
}
