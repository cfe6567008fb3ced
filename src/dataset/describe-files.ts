import type { CorpusFile } from '../corpus/files.ts';
import { openCorpusFile, storageOf } from '../corpus/open.ts';
import { streamDigest } from '../model/digest.ts';
import type { StoredFile } from '../stored/lock.ts';
import type { Dataset } from './open.ts';

/**
 * Describes each corpus and set file for Croissant and the Hugging Face card. Returns an empty list if neither needs
 * it. Each hash is of the raw bytes: line ends are not normalised.
 */
export async function describeFiles({
  source,
  records = source,
  config,
  files,
  sets,
  lock,
  isCorpusAbsent,
}: Dataset): Promise<StoredFile[]> {
  const { croissant, huggingface } = config.outputs;
  const all = [...files, ...sets];
  // The Hugging Face card needs the descriptions only if some file is a single JSON object.
  const mayBeObject = isCorpusAbsent || all.some(({ path }) => storageOf(path).kind === 'json');
  if (!croissant && !(huggingface && mayBeObject)) return [];
  if (isCorpusAbsent) return lock?.external?.stored ?? [];
  const describe = async (file: CorpusFile): Promise<StoredFile> => {
    const opened = await openCorpusFile(records, file.path, config);
    // Opening the file gave its format and shape. Start the reader and stop it at once, so that it releases the file.
    for await (const _ of opened?.pieces ?? []) break;
    return {
      ...file,
      isArray: opened?.format?.isArray,
      shape: opened?.shape,
      sha256: await streamDigest((await records.open(file.path)) ?? []),
    };
  };
  const stored: StoredFile[] = [];
  for (const file of all) stored.push(await describe(file));
  return croissant || stored.some(({ shape }) => shape) ? stored : [];
}
