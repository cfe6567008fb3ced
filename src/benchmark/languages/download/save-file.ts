import { createHash, randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { RequestFailure } from './request-failure.ts';

/** Writes a download to `path` once it is whole and has the right digest. Several processes may do so at once. */
export async function saveFile(body: AsyncIterable<Buffer>, path: string, sha256?: string): Promise<void> {
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Buffer> {
    for await (const chunk of body) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await mkdir(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.${randomUUID()}.part`);
  try {
    await writeFile(temporary, hashed());
    const actual = hash.digest('hex');
    if (sha256 && actual !== sha256) {
      throw new RequestFailure(
        `its SHA-256 is ${actual}, but the index lists ${sha256}`,
        'Tell the owner of the index, or choose another index.',
      );
    }
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}
