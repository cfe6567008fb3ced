import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { distinct } from '../src/dataset/text/order.ts';

/** The licences of the packages in the bundle, which must travel with it. */
export function thirdPartyNotices(inputs: string[]): string {
  const folders = distinct(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return folders
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      const files = readdirSync(folder, { withFileTypes: true }).filter(
        (file) => file.isFile() && /^(licen[cs]e|notice)/i.test(file.name),
      );
      const texts = files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
      return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
    })
    .join(`\n\n${'-'.repeat(80)}\n\n`)
    .concat('\n');
}
