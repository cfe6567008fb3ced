import picomatch from 'picomatch';
import { DOCUMENTS } from '../../dataset/config/output-files.ts';
import { withoutToolFiles } from '../../dataset/corpus/tool-files.ts';
import type { Dataset } from '../../dataset/open.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { isHtmlFile, isMarkdownFile } from './markers.ts';
import { ANSWERS_FILE } from './template/load.ts';

const USE_LATEX =
  'Markers work only in Markdown and HTML. For a paper, set `outputs.latex: paper/figures.tex`, and use the macros of that file.';

/**
 * Lists the files that one entry of `embed` names. A glob takes only the user's Markdown and HTML files, and none that
 * an entry such as `!docs/old/*` leaves out.
 */
export async function embeddedFiles({ source, config }: Dataset, entry: string): Promise<string[]> {
  const refuse = (message: string): never => {
    throw new DatasheetError('bad-config', message, config.placeOf('embed', config.embed.indexOf(entry)));
  };
  const isPage = (path: string): boolean => isMarkdownFile(path) || isHtmlFile(path);

  if (await source.open(entry)) {
    if (!isPage(entry)) refuse(`Take ${entry} out of \`embed\`. ${USE_LATEX}`);
    const isDocument = (['datasheet', 'attribution'] as const).some(
      (name) => config.outputs[name] && DOCUMENTS[name] === entry,
    );
    if (entry === ANSWERS_FILE || isDocument)
      refuse(`${entry} already gets its figures from templates. Take it out of \`embed\`.`);
    return [entry];
  }

  const { isGlob, base, negated } = picomatch.scan(entry);
  if (negated) return [];
  if (!isGlob) refuse(`There is no ${entry} in ${source.name}. Add it, or take it out of \`embed\`.`);
  const leftOut = config.embed.filter((other) => other.startsWith('!')).map((other) => other.slice(1));
  const isMatch = picomatch(entry, { ignore: ['**/node_modules/**', ...leftOut] });
  const listed = (await source.list(base || '.')).filter(({ path, isLink }) => !isLink && isMatch(path));
  const paths = await withoutToolFiles(
    listed.map(({ path }) => path),
    source,
    config,
  );
  if (paths.some(isPage)) return paths.filter(isPage);
  return refuse(
    paths.length > 0
      ? `Take ${quoted(entry)} out of \`embed\`. ${USE_LATEX}`
      : `No file of yours in ${source.name} matches ${quoted(entry)}. Correct it, or take it out of \`embed\`.`,
  );
}
