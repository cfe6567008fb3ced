import { DEFAULT_CORPUS } from '../config/usual-names.ts';
import type { Source } from '../git/source.ts';
import { DatasheetError } from '../text/failure.ts';

export function noSuchCorpus(source: Source, file: string): DatasheetError {
  const remedy =
    file === DEFAULT_CORPUS
      ? "Run this in the dataset's folder, or name your corpus in datasheet.yaml, such as `corpus: data.jsonl`."
      : 'Add the file, or correct `corpus` in datasheet.yaml. For a folder, give a glob such as `data/*.csv`.';
  return new DatasheetError('bad-input', `There is no such file in ${source.name}. ${remedy}`, { file });
}
