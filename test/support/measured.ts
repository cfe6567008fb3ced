import { openDataset } from '../../src/dataset/open.ts';
import { countCorpus } from '../../src/datasheet/figures/compute/count-corpus.ts';
import { record } from './folder.ts';

/** Returns everything that a build computes from a folder's records, or the error that stops it. */
export async function measured({ root }, countOptions) {
  try {
    return await countCorpus(await openDataset({ cwd: root, countOptions: { cache: false, ...countOptions } }));
  } catch ({ name, code, message, file, line }) {
    return { error: { name, code, message, file, line } };
  }
}

export const plainly = (folder) => measured(folder, { isPlain: true });

/** Makes records of about a kilobyte each, which vary in everything that the figures count. */
export function bulk(count, first = 0) {
  return Array.from({ length: count }, (_, index) => {
    const number = first + index;
    return record(number, {
      fingerprint: `f${number}`,
      repo: `team${number % 7}/Lib${number % 40}`,
      license: number % 40 < 30 ? 'MIT' : 'Apache-2.0',
      committed_at: new Date(1.3e12 + ((number * 7919) % 5000) * 8.7e7).toISOString(),
      granularity: number % 3 ? 'file' : 'function',
      source_before: `${number % 401 ? '' : '# SPDX-License-Identifier: GPL-3.0-only\n'}${'x = 1\n'.repeat(130)}${number % 97 ? '' : 'ada@python.org'}`,
    });
  });
}
