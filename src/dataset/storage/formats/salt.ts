import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { PRIVATE_FOLDERS } from '../../config/stored-files.ts';
import { workTree } from '../../git/work-tree.ts';
import { DatasheetError } from '../../text/failure.ts';
import type { Decision } from './decisions.ts';
import { parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const SALT_FILE = `${PRIVATE_FOLDERS.mining}/salt.json`;
export const SALT_FORMAT = 1;

const saltSchema = z.object({ format: z.literal(SALT_FORMAT), salt: z.string().regex(/^[\da-f]{64}$/) });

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
  refuseNewer(SALT_FILE, stored, { format: SALT_FORMAT });
  const { data } = saltSchema.safeParse(stored);
  if (data) return Buffer.from(data.salt, 'hex');
  const message =
    'The salt that decides which projects are held out is damaged. Restore it from your backup, or delete it if it is lost.';
  throw new DatasheetError('bad-input', message, { file: SALT_FILE });
}
