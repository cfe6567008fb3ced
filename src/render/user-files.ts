import type { Dataset } from '../dataset/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { CHARTS, DOCUMENTS } from '../model/plan.ts';
import { decode } from '../model/text.ts';
import type { Source } from '../source/source.ts';
import { refill } from './embed.ts';
import type { Renderer } from './renderer.ts';
import type { Templates } from './template/load.ts';
import { ANSWERS_FILE } from './template/load.ts';

/** Returns the new text of each file listed under `embed`, with its markers refilled. */
export async function refillEmbeds(
  renderer: Renderer,
  templates: Templates,
  dataset: Dataset,
): Promise<Map<string, string>> {
  const { embed, licenses } = dataset.config;
  const outputs = [...Object.values(DOCUMENTS), ...Object.values(CHARTS), licenses.directory];
  const files = new Map<string, string>();
  for (const file of new Set(embed)) {
    await renderer.attempt(async () => {
      const engine = renderer.engine(templates);
      const { text, findings } = refill(file, await readEmbedded(dataset, file), engine, outputs);
      files.set(file, text);
      renderer.findings.push(...findings);
      renderer.reportDashes(engine, 'it');
    });
  }
  return files;
}

/** Reads a user's file, keeping its byte-order mark and line ends. Returns undefined if it does not exist. */
export async function readUserFile(source: Source, file: string): Promise<string | undefined> {
  const bytes = await source.read(file);
  return (
    bytes && (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? '\uFEFF' : '') + decode(bytes, { file })
  );
}

async function readEmbedded({ source, config }: Dataset, file: string): Promise<string> {
  const refuse = (message: string): never => {
    throw new DatasheetError('bad-config', message, config.placeOf('embed', config.embed.indexOf(file)));
  };
  const text = await readUserFile(source, file);
  if (text === undefined) return refuse(`There is no ${file} in ${source.name}. Add it, or take it out of \`embed\`.`);
  const isDocument = (['datasheet', 'attribution'] as const).some(
    (name) => config.outputs[name] && DOCUMENTS[name] === file,
  );
  if (file === ANSWERS_FILE || isDocument)
    refuse(`${file} already gets its figures from templates. Take it out of \`embed\`.`);
  return text;
}
