import { parquetWriteBuffer } from 'hyparquet-writer';
import { Folder, NO_TEXTS } from './folder.ts';

/** Creates a dataset of these files with the given exports on. `config` must say which files are the corpus. */
export function exported(files, config, outputs = 'croissant: true, huggingface: true') {
  return new Folder({ ...files, 'datasheet.yaml': `${NO_TEXTS}outputs: { ${outputs} }\n${config}\n` });
}

/** Writes Parquet from an object that has a list of values for each column. */
export function parquet(columns, schema?) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return Buffer.from(parquetWriteBuffer({ columnData, schema }));
}
