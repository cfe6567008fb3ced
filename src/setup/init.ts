import { relative, resolve, sep } from 'node:path';
import { CONFIG_FILE } from '../config/config.ts';
import { DatasheetError } from '../model/failure.ts';
import { DOCUMENTS } from '../model/plan.ts';
import { fileOwner } from '../plan/ownership.ts';
import { Transaction } from '../plan/transaction.ts';
import { figures } from '../query/figures.ts';
import { ANSWERS_FILE } from '../render/template/load.ts';
import type { FiguresOptions } from '../report/api.ts';
import { readText, type Source } from '../source/source.ts';
import { workTree } from '../source/work-tree.ts';
import { freeName } from '../writer/free-name.ts';
import { type Adoption, adopt } from './adopt.ts';
import { findCorpus } from './find-corpus.ts';
import { type Inspection, inspect } from './inspect.ts';
import { starterAnswers, starterConfig } from './starter-files.ts';

export interface InitOptions extends FiguresOptions {
  /** Make answers.md from a hand-written DATASHEET.md. */
  adopt?: boolean;
}

export interface InitResult {
  written: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
  /** What `init` found in the corpus. Absent if there was a config already. */
  found?: Inspection;
  adopted?: Omit<Adoption, 'answers'> & { original: string };
}

/** The `init` command: inspects the corpus, and writes whichever of datasheet.yaml and answers.md is missing. */
export async function init(files: string[], options: InitOptions): Promise<InitResult> {
  const root = resolve(options.cwd ?? '.');
  const source = workTree(root);
  const answers = await readText(source, ANSWERS_FILE);
  const original = options.adopt ? await readHandWritten(source) : undefined;
  const namedFiles = files.map((file) => relative(root, resolve(root, file)).replaceAll(sep, '/'));
  const corpus = async (): Promise<Inspection['corpus']> =>
    namedFiles.length > 1 ? namedFiles : (namedFiles[0] ?? findCorpus(root));
  const found = (await source.read(CONFIG_FILE)) ? undefined : await inspect(root, await corpus(), options.onProgress);
  const adoption = original === undefined ? undefined : adopt(original, found?.figures ?? (await figures(options)));

  const starters = new Map<string, string>();
  if (found) starters.set(CONFIG_FILE, starterConfig(found));
  if (adoption || answers === undefined) starters.set(ANSWERS_FILE, adoption?.answers ?? starterAnswers());
  const keptAs = freeName(root, `${DOCUMENTS.datasheet}.orig`);
  await Transaction.run(root, (transaction) => {
    for (const [file, text] of starters) transaction.write(file, text);
    if (adoption) transaction.move(DOCUMENTS.datasheet, keptAs);
  });
  const adopted = adoption && { placed: adoption.placed, unplaced: adoption.unplaced, original: keptAs };
  return {
    written: [...starters.keys()],
    kept: [CONFIG_FILE, ANSWERS_FILE].filter((file) => !starters.has(file)),
    found,
    adopted,
  };
}

/**
 * Reads the hand-written DATASHEET.md. Throws if there is none, or if adopting it would overwrite the user's answers.
 */
async function readHandWritten(source: Source): Promise<string | undefined> {
  if ((await fileOwner(source, DOCUMENTS.datasheet)) !== 'user') {
    throw new DatasheetError(
      'bad-usage',
      'There is no hand-written datasheet here to adopt. Give yours this name first.',
      { file: DOCUMENTS.datasheet },
    );
  }
  if (![undefined, starterAnswers()].includes(await readText(source, ANSWERS_FILE))) {
    throw new DatasheetError('in-the-way', 'Adoption would overwrite your answers. Move this file away first.', {
      file: ANSWERS_FILE,
    });
  }
  return readText(source, DOCUMENTS.datasheet);
}
