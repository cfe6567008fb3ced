import { CHARTS, DOCUMENTS } from '../../dataset/config/output-files.ts';
import type { Source } from '../../dataset/git/source.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { decode } from '../../dataset/text/decode.ts';
import { refill } from './embed.ts';
import { embeddedFiles } from './embedded-files.ts';
import { CLOSING_MARKER, markerPairs, openingMarker } from './markers.ts';
import type { Renderer } from './renderer.ts';
import { embeddedFindings } from './typed-numbers/embedded.ts';

/** Returns the new text of each file listed under `embed`, with its markers refilled. */
export async function refillEmbeds(renderer: Renderer, dataset: Dataset): Promise<Map<string, string>> {
  const { source, config } = dataset;
  const outputs = [...Object.values(DOCUMENTS), ...Object.values(CHARTS), config.licenses.directory];
  const files = new Map<string, string>();
  const seen = new Set<string>();

  async function refillFile(file: string): Promise<true> {
    const old = (await readUserFile(source, file)) ?? '';
    const { text, findings } = await refillUserFile(renderer, file, old, outputs);
    if (markerPairs(file, old).length > 0) files.set(file, text);
    renderer.findings.push(...findings);
    return true;
  }

  for (const entry of new Set(config.embed)) {
    const matched = (await renderer.attempt(() => embeddedFiles(dataset, entry))) ?? [];
    const added = matched.filter((file) => !seen.has(file));
    let isRefilled = added.length > 0;
    for (const file of added) {
      seen.add(file);
      if (!(await renderer.attempt(() => refillFile(file)))) isRefilled = false;
    }
    if (isRefilled && !matched.some((file) => files.has(file))) {
      const message = `This file is under \`embed\`, and has no marker. Add \`${openingMarker('{{records}}')}${CLOSING_MARKER}\`.`;
      renderer.findings.push(finding('embed-marker', message, { file: matched[0] }));
    }
  }
  return files;
}

/** Refills a file's markers, and reports what was typed around them. Links to `outputs` are made relative to the file. */
export async function refillUserFile(
  renderer: Renderer,
  file: string,
  old: string,
  outputs: string[] = [],
): Promise<{ text: string; findings: Finding[] }> {
  await renderer.loadNeedsOf([{ text: old }]);
  const { text, findings } = refill(file, old, renderer.engine('it'), outputs);
  return { text, findings: [...findings, ...embeddedFindings(file, old, renderer)] };
}

/** Reads a user's file, keeping its byte-order mark and line ends. Returns undefined if it does not exist. */
export async function readUserFile(source: Source, file: string): Promise<string | undefined> {
  const bytes = await source.read(file);
  return (
    bytes && (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? '\uFEFF' : '') + decode(bytes, { file })
  );
}
