import { posix } from 'node:path';
import { DOCUMENTS } from '../../../dataset/config/output-files.ts';
import { readText, type Source } from '../../../dataset/git/source.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { escapesFolder } from '../../../dataset/text/paths.ts';
import { fileOwner } from '../../build/plan/ownership.ts';
import { markerPairs } from '../../render/markers.ts';
import { ANSWERS_FILE } from '../../render/template/load.ts';
import { readUserFile } from '../../render/user-files.ts';
import { starterAnswers } from '../starter-files.ts';
import type { OriginalPage } from './page.ts';
import { isTranslationOf } from './translations.ts';

/**
 * Reads the pages to adopt: those that are `named`, with the translations beside them, or else DATASHEET.md. Throws if
 * adopting one could lose anything.
 */
export async function readOriginals(source: Source, named: string[]): Promise<OriginalPage[]> {
  const pages: OriginalPage[] = [];
  for (const file of named.length > 0 ? new Set(named) : [DOCUMENTS.datasheet])
    pages.push(await readOriginal(source, file, named.length > 0));
  for (const { file } of pages.filter(({ isEmbedded }) => isEmbedded)) {
    for (const { path, isLink } of await source.list(posix.dirname(file))) {
      if (isLink || !isTranslationOf(path, file) || pages.some((page) => page.file === path)) continue;
      const text = (await readUserFile(source, path)) ?? '';
      pages.push({ file: path, text, isEmbedded: true, isReadOnly: markerPairs(path, text).length > 0 });
    }
  }
  return pages;
}

async function readOriginal(source: Source, file: string, isNamed: boolean): Promise<OriginalPage> {
  const refuse = (message: string): never => {
    throw new DatasheetError('bad-usage', message, { file });
  };
  if (escapesFolder(file))
    refuse("The page must be inside the dataset's folder. Run `datasheet init` in a folder above it.");
  if (file === ANSWERS_FILE || file === DOCUMENTS.attribution)
    refuse('The tool has its own use for a file of this name. Rename the page first.');
  if ((await fileOwner(source, file)) !== 'user') {
    refuse(
      isNamed
        ? 'There is no hand-written page of this name to adopt. Check the path.'
        : 'There is no hand-written datasheet here to adopt. Name your page, as in `datasheet init --adopt README.md`.',
    );
  }
  if (file !== DOCUMENTS.datasheet) return { file, text: (await readUserFile(source, file)) ?? '', isEmbedded: true };

  if (![undefined, starterAnswers()].includes(await readText(source, ANSWERS_FILE))) {
    const message = 'Adoption would overwrite your answers. Move this file away first.';
    throw new DatasheetError('in-the-way', message, { file: ANSWERS_FILE });
  }
  return { file, text: (await readText(source, file)) ?? '', isEmbedded: false };
}
