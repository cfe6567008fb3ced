import type { CorpusFile } from '../../../dataset/corpus/files.ts';
import { openCorpusFile } from '../../../dataset/corpus/open.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { keyOf, ValueCache } from '../../../dataset/storage/cache/value-cache.ts';
import type { Contents } from '../../../dataset/storage/formats/file-contents.ts';
import type { StoredFile } from '../../../dataset/storage/formats/lock.ts';
import { streamDigest } from '../../../dataset/text/digest.ts';

/** `contents` is absent only where the file is described by a lock from a release that did not store it. */
export type DescribedFile = StoredFile & { contents?: Contents };

type Description = Pick<DescribedFile, 'isArray' | 'shape' | 'contents'>;

/** Describes each corpus and set file. Each hash is of the raw bytes: line ends are not normalised. */
export async function describeFiles(dataset: Dataset): Promise<DescribedFile[]> {
  const { source, records = source, config, files, sets, countOptions } = dataset;
  const cache = countOptions?.cache === false ? undefined : new ValueCache('counts');
  const described: DescribedFile[] = [];
  for (const file of [...files, ...sets]) {
    const sha256 = await streamDigest((await records.open(file.path)) ?? []);
    const key = keyOf(['description', file.path, sha256, config.jsonRecords, config.recordFields, config.roles]);
    let description = await cache?.get<Description>(key);
    if (!description) {
      description = await describe(dataset, file);
      await cache?.set(key, description);
    }
    described.push({ ...file, ...description, sha256 });
  }
  return described;
}

async function describe({ source, records = source, config }: Dataset, { path }: CorpusFile): Promise<Description> {
  const opened = await openCorpusFile(records, path, config);
  const { readContents } = await import('./read-contents.ts');
  return {
    isArray: opened?.format?.isArray,
    shape: opened?.shape,
    contents: opened && (await readContents(records, path, opened)),
  };
}
