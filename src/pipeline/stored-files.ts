import type { CorpusFile } from '../corpus/files.ts';
import { openCorpusFile } from '../corpus/open.ts';
import type { StoredFile } from '../ledger/lock.ts';
import { streamDigest } from '../model/digest.ts';
import type { Dataset } from './dataset.ts';

/** What Croissant says of each file. Its hash is of the raw bytes, whatever their line ends. */
export async function storedFiles({
  source,
  records = source,
  config,
  files,
  sets,
  lock,
  isUnseen,
}: Dataset): Promise<StoredFile[]> {
  if (!config.outputs.croissant) return [];
  if (isUnseen) return lock?.external?.stored ?? [];
  const describe = async (file: CorpusFile): Promise<StoredFile> => {
    const opened = await openCorpusFile(records, file.path);
    for await (const _ of opened?.pieces ?? []) break;
    return {
      ...file,
      isArray: opened?.format?.isArray,
      sha256: await streamDigest((await records.open(file.path)) ?? []),
    };
  };
  const stored: StoredFile[] = [];
  for (const file of [...files, ...sets]) stored.push(await describe(file));
  return stored;
}
