import { relative, resolve, sep } from 'node:path';
import { CONFIG_FILE } from '../config/config.ts';
import type { FiguresOptions } from '../model/api.ts';
import { Transaction } from '../plan/transaction.ts';
import { ANSWERS_FILE } from '../render/templates.ts';
import { workTree } from '../source/work-tree.ts';
import { findCorpus } from './find-corpus.ts';
import { type Inspection, inspect } from './inspect.ts';
import { starterAnswers, starterConfig } from './starter-files.ts';

export interface Started {
  written: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
  /** Absent when there was a config already. */
  found?: Inspection;
}

/** Looks at the corpus, and writes whichever of the config and the answers is missing. */
export async function init(files: string[], options: FiguresOptions): Promise<Started> {
  const root = resolve(options.cwd ?? '.');
  const source = workTree(root);
  const given = files.map((file) => relative(root, resolve(root, file)).replaceAll(sep, '/'));
  const corpus = async (): Promise<Inspection['corpus']> => (given.length > 1 ? given : (given[0] ?? findCorpus(root)));
  const found = (await source.read(CONFIG_FILE)) ? undefined : await inspect(root, await corpus(), options.onProgress);

  const starters = new Map<string, string>();
  if (found) starters.set(CONFIG_FILE, starterConfig(found));
  if (!(await source.read(ANSWERS_FILE))) starters.set(ANSWERS_FILE, starterAnswers());
  await Transaction.run(root, (transaction) => {
    for (const [file, text] of starters) transaction.place(transaction.draft(text), file);
  });
  return {
    written: [...starters.keys()],
    kept: [CONFIG_FILE, ANSWERS_FILE].filter((file) => !starters.has(file)),
    found,
  };
}
