import { createHash } from 'node:crypto';
import { lfsPointerAt } from '../git/lfs.ts';
import { TextDigest } from '../text/digest.ts';
import type { DatasetAccess, SettingTypes, Violation } from './promise.ts';
import { definePromise } from './promise.ts';

export const frozenPromise = definePromise({
  setting: 'digests',
  description: 'Files that must not change: path → sha256.',
  findings: { 'frozen-changed': { severity: 'error', meaning: 'A frozen file is missing or has changed.' } },
  checkDataset: findChangedFiles,
  forTemplate: (files, { isKept }) =>
    isKept ? Object.entries(files).map(([value, digest]) => ({ value, sha256: digest.toLowerCase() })) : [],
});

/**
 * Reports each frozen file that is missing or has changed. The promised hash may be of the file's bytes, as `sha256sum`
 * gives it, or of its text with CRLF read as LF. A Git LFS pointer stands for the bytes that it names.
 */
async function findChangedFiles(
  files: SettingTypes['digests'],
  { source, placeOf }: DatasetAccess,
): Promise<Violation<'frozen-changed'>[]> {
  const violations: Violation<'frozen-changed'>[] = [];
  for (const [file, promised] of Object.entries(files)) {
    const chunks = await source.open(file);
    if (!chunks) {
      const message = `The frozen file ${file} is not in ${source.name}. Put it back.`;
      violations.push({ code: 'frozen-changed', message, place: placeOf(file) });
      continue;
    }
    const hashes = [createHash('sha256'), new TextDigest()];
    for await (const chunk of chunks) for (const hash of hashes) hash.update(chunk);
    const oid = await lfsPointerAt(source, file);
    const digests = oid ? [oid] : hashes.map((hash) => hash.digest('hex'));
    if (digests.includes(promised.toLowerCase())) continue;
    const remedy = 'Restore it, or put the new hash under `promises.frozen` and say why with `datasheet erratum`.';
    const message = `${file} is frozen at ${promised}, but its sha256 is now ${digests[0]}. ${remedy}`;
    violations.push({ code: 'frozen-changed', message, place: { file } });
  }
  return violations;
}
