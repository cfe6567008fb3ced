import { parseConfig } from '../../src/dataset/config/config.ts';
import { sha256 } from '../../src/dataset/text/digest.ts';
import { judge } from '../../src/datasheet/licenses/judge.ts';
import { readPolicy } from '../../src/datasheet/licenses/policy.ts';
import { LicenseReader } from '../../src/datasheet/licenses/text/reader.ts';

const reader = await LicenseReader.load();
const policy = readPolicy(parseConfig('licenses: { allow: any }'));

/** Judges a claim against one text, or several by name. `quotes` are the words beyond the standard texts. */
export function judged(claim, files) {
  const texts = Object.entries(typeof files === 'string' ? { LICENSE: files } : files).map(([path, text]) => ({
    kind: 'license',
    path,
    bytes: Buffer.from(text),
    sha256: sha256(text),
  }));
  const judgement = judge(claim, texts, policy, reader);
  return { ...judgement, quotes: judgement.modified?.flatMap(({ terms }) => terms) };
}
