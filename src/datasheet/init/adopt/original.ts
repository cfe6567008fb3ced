import { DOCUMENTS } from '../../../dataset/config/output-files.ts';
import { readText, type Source } from '../../../dataset/git/source.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { escapesFolder } from '../../../dataset/text/paths.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import { fileOwner } from '../../build/plan/ownership.ts';
import { ANSWERS_FILE } from '../../render/template/load.ts';
import { readUserFile } from '../../render/user-files.ts';
import { starterAnswers } from '../starter-files.ts';
import type { OriginalPage } from './adopt.ts';

/** Reads the page to adopt: the one in `pages`, or else DATASHEET.md. Throws if adopting it could lose anything. */
export async function readOriginal(source: Source, pages: string[]): Promise<OriginalPage> {
  const [file = DOCUMENTS.datasheet, second] = pages;
  const refuse = (message: string): never => {
    throw new DatasheetError('bad-usage', message, { file });
  };
  if (second !== undefined)
    refuse(`Adopt one page at a time: run \`datasheet init --adopt\` for each of ${listed(pages)}.`);
  if (escapesFolder(file))
    refuse("The page must be inside the dataset's folder. Run `datasheet init` in a folder above it.");
  if (file === ANSWERS_FILE || file === DOCUMENTS.attribution)
    refuse('The tool has its own use for a file of this name. Rename the page first.');
  if ((await fileOwner(source, file)) !== 'user') {
    refuse(
      pages.length > 0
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
