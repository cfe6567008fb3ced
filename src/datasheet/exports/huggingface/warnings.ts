import { posix } from 'node:path';
import { storageOf } from '../../../dataset/corpus/open.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { listed, quoted } from '../../../dataset/text/phrases.ts';
import { hasKind, partitionColumns } from '../contents/column-types.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { formatOf } from '../contents/file-formats.ts';
import { HUGE_INTEGER, LONE_SURROGATE, sharedObstacle } from '../contents/obstacles.ts';

const KNOWN_EXTENSION = /\.(jsonl?|ndjson|csv|tsv|parquet)(\.|$)/;

/**
 * Says what `load_dataset` will not read from one config's files. `firstOfCard` is the first file of the card's first
 * config, from which the loader chooses one reader for all the configs.
 */
export function hubWarnings(files: DescribedFile[], firstOfCard: DescribedFile | undefined): Finding[] {
  const [first] = files;
  if (!first || !firstOfCard) return [];
  const warn = (message: string, { path }: DescribedFile): Finding =>
    finding('export-not-loadable', `${message}, or turn off \`outputs.huggingface\`.`, { file: path });
  // One warning is enough for a config, since its other files mostly have the same obstacle.
  for (const file of files) {
    const obstacle = obstacleIn(file) ?? mismatch(file, first, firstOfCard);
    if (obstacle) return [warn(`load_dataset cannot read this file, because ${obstacle}`, file)];
  }
  const lost = formatOf(first) === 'Parquet' ? partitionColumns(first).map(quoted) : [];
  const message = `load_dataset takes no column from a folder's name, so the records have ${listed(lost)} only if the files do. Store the table without partitions`;
  return lost.length > 0 ? [warn(message, first)] : [];
}

/** Returns what stops `load_dataset` from reading a file, followed by the fix. */
function obstacleIn(file: DescribedFile): string | undefined {
  const { path, contents } = file;
  if (!KNOWN_EXTENSION.test(posix.basename(path)))
    return 'it does not know the extension. End the name in .jsonl, .json, .csv, .tsv or .parquet';
  if (formatOf(file) === 'Parquet' && storageOf(path).compression) return 'it is compressed twice. Decompress it';
  if (file.shape && contents?.hasBom) return 'it starts with a byte-order mark. Save it without one';
  if (formatOf(file) === 'JSON' && contents?.columns.some((column) => hasKind(column, 'hugeInteger')))
    return HUGE_INTEGER;
  if (formatOf(file) === 'JSON' && !file.shape && contents?.hasLongRecord)
    return 'pyarrow 27 refuses a JSON record of over a million bytes. Shorten that record, save the corpus as Parquet';
  if (contents?.loneSurrogateIn === 'name') return `a field's name ${LONE_SURROGATE}`;
  return sharedObstacle(file);
}

/** Returns how a file differs from those that the loader reads with the same settings, followed by the fix. */
function mismatch(file: DescribedFile, first: DescribedFile, firstOfCard: DescribedFile): string | undefined {
  const format = formatOf(file);
  if (format !== formatOf(firstOfCard))
    return `it is ${format}, ${firstOfCard.path} is ${formatOf(firstOfCard)}, and a dataset has one reader. Save them in one format`;
  if (format === 'JSON') return undefined;
  const differs = (read: (file: DescribedFile) => unknown): boolean =>
    JSON.stringify(read(file)) !== JSON.stringify(read(first));
  if (differs(({ contents }) => contents?.table))
    return `its separator, its quoting or its header's row differs from that of ${first.path}. Save them alike`;
  if (differs(({ contents }) => contents?.columns.map(({ name }) => name)))
    return `its columns differ from those of ${first.path}. Give them the same columns`;
  return undefined;
}
