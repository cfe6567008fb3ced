import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { workTree } from '../../../dataset/git/work-tree.ts';
import type { Decision } from '../../../dataset/storage/formats/decisions.ts';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import { refuseNewer } from '../../../dataset/storage/formats/version.ts';
import { DatasheetError, hasCode } from '../../../dataset/text/failure.ts';
import { MINING_FOLDER, openPrivateFolder } from '../private-folder.ts';

export const SALT_FILE = `${MINING_FOLDER}/salt.json`;
const FORMAT = 1;

const saltSchema = z.object({ format: z.literal(FORMAT), salt: z.string().regex(/^[\da-f]{64}$/) });

export function randomSalt(): Buffer {
  return randomBytes(32);
}

/**
 * Derives from the secret the salt for digests of what is held out, and the label that stands for that salt in
 * `datasheet.decisions`. Neither gives the secret away.
 */
export function secretSalt(secret: Buffer): { salt: string; label: string } {
  // No project's name has a NUL, so these never equal a project's position.
  const derive = (purpose: string): string => createHmac('sha256', secret).update(`\0${purpose}`).digest('hex');
  return { salt: derive('digests'), label: derive('label').slice(0, 16) };
}

/** Returns a decision with the salt that its digests were made with, if the file has only that salt's label. */
export function withSecretSalt(decision: Decision, secret: Buffer | undefined): Decision {
  const { salt, label } = secret ? secretSalt(secret) : { salt: '', label: undefined };
  return decision.salt === label ? { ...decision, salt } : decision;
}

/** Reads the secret that decides which projects are held out. Returns undefined if there is none yet. */
export async function readSalt(root: string): Promise<Buffer | undefined> {
  const bytes = await workTree(root).read(SALT_FILE);
  if (!bytes) return undefined;
  const stored = parseStored(bytes);
  refuseNewer(SALT_FILE, stored, { format: FORMAT });
  const { data } = saltSchema.safeParse(stored);
  if (data) return Buffer.from(data.salt, 'hex');
  const message =
    'The salt that decides which projects are held out is damaged. Restore it from your backup, or delete it if it is lost.';
  throw new DatasheetError('bad-input', message, { file: SALT_FILE });
}

/** Stores a new salt and returns it. If another command has just stored one, returns that one instead. */
export async function createSalt(root: string): Promise<Buffer> {
  const salt = randomSalt();
  const draft = join(openPrivateFolder(root), `salt-${randomUUID()}.tmp`);
  try {
    const text = `${JSON.stringify({ format: FORMAT, salt: salt.toString('hex') })}\n`;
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
