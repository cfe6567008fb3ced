import type { Config } from '../../dataset/config/config.ts';
import type { CorpusFile } from '../../dataset/corpus/files.ts';
import { eachPiece, openCorpusFile } from '../../dataset/corpus/open.ts';
import type { Source } from '../../dataset/git/source.ts';
import { type Fields, isFields } from '../../dataset/records/record.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';

/** A record sampled from the start of a file. */
export interface SampledRecord {
  file: string;
  digest: string;
  /** Each filled value as text, by its column's name. A value inside an object has a dotted path. */
  values: Map<string, string>;
  /** The top-level columns that hold an object. */
  objects: string[];
}

const MAX_RECORDS = 5000;
const MIN_PER_FILE = 20;
const MAX_LEVELS = 3;
const MAX_COLUMNS = 500;
/** Sampled values are cut to this length, which is enough for any id, URL or date. */
const MAX_CHARACTERS = 300;

/** Samples the first records of every file. `init` guesses the roles from them, then checks on the whole corpus. */
export async function sampleRecords(source: Source, files: CorpusFile[], config: Config): Promise<SampledRecord[]> {
  const perFile = Math.max(MIN_PER_FILE, Math.ceil(MAX_RECORDS / files.length));
  const sample: SampledRecord[] = [];
  for (const { path: file } of files) {
    const end = sample.length + perFile;
    for await (const { fields } of eachPiece(await openCorpusFile(source, file, config))) {
      if (!fields) continue;
      const values = new Map(flatten(fields, '', MAX_LEVELS).slice(0, MAX_COLUMNS));
      const objects = Object.keys(fields).filter((name) => isFields(fields[name]));
      if (sample.push({ file, digest: valueDigest(fields), values, objects }) === end) break;
    }
  }
  return sample;
}

/** The values of each column, in the order in which the columns first appear. */
export function valuesByColumn(sample: SampledRecord[]): Map<string, string[]> {
  const columns = new Map<string, string[]>();
  for (const { values } of sample) {
    for (const [name, value] of values) {
      const column = columns.get(name);
      if (column) column.push(value);
      else columns.set(name, [value]);
    }
  }
  return columns;
}

function flatten(fields: Fields, prefix: string, levels: number): [string, string][] {
  return Object.entries(fields).flatMap(([name, value]): [string, string][] => {
    if (isFields(value)) return levels > 1 ? flatten(value, `${prefix}${name}.`, levels - 1) : [];
    const text = typeof value === 'object' ? '' : String(value).trim();
    // Clone the slice, since a plain slice would keep the whole of a long text in memory.
    return text === '' || text === 'NA' ? [] : [[prefix + name, structuredClone(text.slice(0, MAX_CHARACTERS))]];
  });
}
