import { createHash } from 'node:crypto';
import type { Config } from '../config/config.ts';
import { TextDigest } from '../model/digest.ts';
import { type Finding, finding } from '../model/finding.ts';
import type { Source } from '../source/source.ts';

/** A file matches by its bytes, as `sha256sum` gives them, or as text with CRLF read as LF. */
export async function frozenFindings(source: Source, { promises, placeOf }: Config): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [file, promised] of Object.entries(promises.frozen)) {
    const chunks = await source.open(file);
    const [bytes, text] = [createHash('sha256'), new TextDigest()];
    for await (const chunk of chunks ?? []) for (const hash of [bytes, text]) hash.update(chunk);
    const digests = [bytes, text].map((hash) => hash.digest('hex'));
    if (!chunks) {
      findings.push(
        finding(
          'frozen-changed',
          `The frozen file ${file} is not in ${source.name}. Put it back.`,
          placeOf('promises', 'frozen', file),
        ),
      );
    } else if (!digests.includes(promised.toLowerCase())) {
      const remedy = 'Restore it, or put the new hash under `promises.frozen` and say why with `datasheet erratum`.';
      findings.push(
        finding('frozen-changed', `${file} is frozen at ${promised}, but its sha256 is now ${digests[0]}. ${remedy}`, {
          file,
        }),
      );
    }
  }
  return findings;
}
