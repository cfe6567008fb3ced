import { storageOf } from '../../../dataset/corpus/open.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { quoted } from '../../../dataset/text/phrases.ts';
import { columnsOf, hasKind, mayBeMissing } from '../contents/column-types.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { isJsonLines } from '../contents/file-formats.ts';
import { recordsJsonPath } from '../contents/json-shapes.ts';
import { HUGE_INTEGER, sharedObstacle } from '../contents/obstacles.ts';
import type { FileGroup, OmittedField } from './fields.ts';

/** Says what mlcroissant will not read, or will read wrongly, from one record set. */
export function croissantWarnings(files: FileGroup, omitted: OmittedField[]): Finding[] {
  const warn = (message: string, { path } = files[0]): Finding =>
    finding('export-not-loadable', `${message}, or turn off \`outputs.croissant\`.`, { file: path });
  // pandas holds a column that has gaps as doubles. A JSON array's values do not pass through such a column.
  const rounded = columnsOf(files).filter(
    (column) => column.kinds.includes('bigInteger') && mayBeMissing(column) && !recordsJsonPath(files[0]),
  );
  const unnamed = files.find(({ contents }) => contents?.hasUnnamedColumn);
  return [
    ...files.flatMap((file) => {
      const obstacle = obstacleIn(file);
      return obstacle ? warn(`mlcroissant cannot read this file, because ${obstacle}`, file) : [];
    }),
    ...omitted.map(({ path, reason }) =>
      warn(`croissant.json leaves out ${quoted(path.join('.'))}, because ${reason}. Rename it or store it as text`),
    ),
    ...rounded.map(({ name }) =>
      warn(
        `mlcroissant will round the integers over 2^53 in ${quoted(name)}, because some records have none. Fill them in`,
      ),
    ),
    ...(unnamed
      ? [
          warn(
            'croissant.json leaves out a field whose name has an email address or half of a surrogate pair. Rename it',
            unnamed,
          ),
        ]
      : []),
  ];
}

/** Returns what stops mlcroissant from reading a file, followed by the fix. */
function obstacleIn(file: DescribedFile): string | undefined {
  const { table, hasBom, columns = [] } = file.contents ?? {};
  const compression = storageOf(file.path).compression?.name;
  if (compression === 'zstd') return 'it has no reader for zstd. Compress the file with gzip';
  if (compression && storageOf(file.path).kind === 'parquet') return 'it is compressed twice. Decompress it';
  if (table && table.delimiter !== ',' && table.delimiter !== '\t')
    return `Croissant cannot say that ${quoted(table.delimiter)} separates the columns. Save it with commas or tabs`;
  if (table && table.rowsAbove > 0)
    return 'Croissant cannot say that the header is not the first row. Delete the rows above it';
  if (table && !table.hasQuotes)
    return 'Croissant cannot say that its quotes are plain text. Save it with quoted cells';
  if (hasBom && !table && (compression || isJsonLines(file)))
    return 'it starts with a byte-order mark. Save it without one';
  if (isJsonLines(file) && columns.some((column) => hasKind(column, 'hugeInteger'))) return HUGE_INTEGER;
  return sharedObstacle(file);
}
