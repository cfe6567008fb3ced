import { storageOf } from '../../../dataset/corpus/open.ts';
import type { DescribedFile } from './describe-files.ts';

/** Returns the family of formats that a file is in. A loader has one reader for each family. */
export function formatOf({ path }: DescribedFile): 'CSV' | 'Parquet' | 'JSON' {
  const { kind } = storageOf(path);
  if (kind === 'parquet') return 'Parquet';
  return kind === 'csv' || kind === 'tsv' || kind === 'tab' ? 'CSV' : 'JSON';
}

export function isJsonLines(file: DescribedFile): boolean {
  return formatOf(file) === 'JSON' && !file.isArray && !file.shape;
}

export function hasRecords({ contents }: DescribedFile): boolean {
  return contents?.records !== 0;
}

export function mediaType(file: DescribedFile): string {
  const format = formatOf(file);
  if (format === 'Parquet') return 'application/x-parquet';
  if (format === 'JSON') return isJsonLines(file) ? 'application/jsonlines' : 'application/json';
  const delimiter = file.contents?.table?.delimiter ?? (storageOf(file.path).kind === 'csv' ? ',' : '\t');
  return delimiter === '\t' ? 'text/tab-separated-values' : 'text/csv';
}

/** Escapes a path so that Python's glob matching reads it literally. */
export function literalGlob(path: string): string {
  return path.replace(/[[*?]/g, '[$&]');
}
