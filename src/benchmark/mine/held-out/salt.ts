import { randomBytes, randomUUID } from 'node:crypto';
import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readSalt, SALT_FILE, SALT_FORMAT } from '../../../dataset/storage/formats/salt.ts';
import { openPrivateFolder } from '../../../dataset/storage/write/private-folder.ts';
import { hasCode } from '../../../dataset/text/failure.ts';

export function randomSalt(): Buffer {
  return randomBytes(32);
}

/** Stores a new salt and returns it. If another command has just stored one, returns that one instead. */
export async function createSalt(root: string): Promise<Buffer> {
  const salt = randomSalt();
  const draft = join(openPrivateFolder(root, 'mining'), `salt-${randomUUID()}.tmp`);
  try {
    const text = `${JSON.stringify({ format: SALT_FORMAT, salt: salt.toString('hex') })}\n`;
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    // A link appears with all its content at once, and unlike a rename it never replaces a file.
    linkSync(draft, resolve(root, SALT_FILE));
    return salt;
  } catch (error) {
    const stored = hasCode(error, 'EEXIST') ? await readSalt(root) : undefined;
    if (stored) return stored;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
