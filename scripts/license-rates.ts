// Measures licence identification on npm packages, with each package.json as the truth: `npm run license-rates [DIR…]`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '../src/dataset/config/config.ts';
import { NOASSERTION } from '../src/dataset/records/citation.ts';
import { sha256 } from '../src/dataset/text/digest.ts';
import { isLicenseName } from '../src/datasheet/licenses/find-files.ts';
import { judge } from '../src/datasheet/licenses/judge.ts';
import type { LicenseText } from '../src/datasheet/licenses/license-text.ts';
import { readPolicy } from '../src/datasheet/licenses/policy.ts';
import { idsIn, parseExpression } from '../src/datasheet/licenses/spdx.ts';
import { LicenseReader } from '../src/datasheet/licenses/text/reader.ts';

/**
 * How an identified licence compares with package.json. `fewer` means that package.json names a further licence, such
 * as that of bundled code, and `other` that the result has a licence which package.json does not name.
 */
type Outcome = 'same' | 'fewer' | 'other' | 'unclear';

export interface PackageResult {
  folder: string;
  declared: string;
  identified: string;
  outcome: Outcome;
}

/**
 * Identifies the licence of each package below node_modules that has a licence file and declares an SPDX expression.
 */
export async function identifyPackages(nodeModules: string): Promise<PackageResult[]> {
  const [policy, reader] = [readPolicy(parseConfig('')), await LicenseReader.load()];
  return packageFolders(nodeModules).flatMap((folder) => {
    const declared = parseExpression(String(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).license));
    const texts = licenseFiles(folder);
    if (!declared || texts.length === 0) return [];
    const judgement = judge(undefined, texts, policy, reader);
    const identified = judgement.status === 'identified' ? judgement.license : NOASSERTION;
    return { folder, declared: declared.text, identified, outcome: compare(identified, idsIn(declared)) };
  });
}

function compare(identified: string, declared: string[]): Outcome {
  const expression = parseExpression(identified);
  if (!expression) return 'unclear';
  const ids = idsIn(expression);
  if (ids.some((id) => !declared.includes(id))) return 'other';
  return ids.length < declared.length ? 'fewer' : 'same';
}

function packageFolders(parent: string): string[] {
  return (existsSync(parent) ? readdirSync(parent) : []).flatMap((name) => {
    const folder = join(parent, name);
    if (name.startsWith('@')) return packageFolders(folder);
    return existsSync(join(folder, 'package.json')) ? [folder, ...packageFolders(join(folder, 'node_modules'))] : [];
  });
}

function licenseFiles(folder: string): LicenseText[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && isLicenseName(entry.name))
    .map(({ name }) => {
      const bytes = readFileSync(join(folder, name));
      return { kind: 'license', path: name, sha256: sha256(bytes), bytes };
    });
}

/** Counts the licence files below a folder, and lists those that would need an approval. */
export async function filesToApprove(folder: string): Promise<{ files: number; toApprove: string[] }> {
  const [policy, reader] = [readPolicy(parseConfig('')), await LicenseReader.load()];
  const subfolders = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isDirectory());
  const counts = subfolders.map(({ parentPath, name }) => {
    const texts = licenseFiles(join(parentPath, name));
    const judgement = texts.length > 0 ? judge(undefined, texts, policy, reader) : undefined;
    const modified = judgement?.status === 'identified' ? judgement.modified.map(({ text }) => text) : [];
    const isUnclear = judgement?.status !== 'identified' || judgement.license === NOASSERTION;
    const refused = modified.length === 0 && isUnclear ? texts : modified;
    return { files: texts.length, toApprove: refused.map(({ path }) => join(parentPath, name, path)) };
  });
  return {
    files: counts.reduce((sum, { files }) => sum + files, 0),
    toApprove: counts.flatMap((each) => each.toApprove),
  };
}

if (process.argv[1] === import.meta.filename) {
  for (const folder of process.argv.length > 2 ? process.argv.slice(2) : ['node_modules']) {
    const results = await identifyPackages(folder);
    const count = (outcome: Outcome): string =>
      `${results.filter((each) => each.outcome === outcome).length} ${outcome}`;
    const { files, toApprove } = await filesToApprove(folder);
    const lines = [
      `${folder}: ${results.length} packages: ${(['same', 'fewer', 'other', 'unclear'] as const).map(count).join(', ')}`,
      ...results
        .filter(({ outcome }) => outcome !== 'same')
        .map((each) => `  ${each.outcome}: ${each.folder}: ${each.declared} → ${each.identified}`),
      `${folder}: ${toApprove.length} of ${files} licence files need approval (${((100 * toApprove.length) / files).toFixed(1)}%)`,
      ...toApprove.map((path) => `  ${path}`),
    ];
    process.stdout.write(`${lines.join('\n')}\n`);
  }
}
