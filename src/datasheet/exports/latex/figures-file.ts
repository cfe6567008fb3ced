import { latexPath, MARKER } from '../../../dataset/config/output-files.ts';
import type { Fields } from '../../../dataset/records/record.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import { formatNumber } from '../../figures/format-numbers.ts';
import { FIGURES } from '../../figures/table.ts';
import type { View } from '../../render/template/view.ts';
import type { Export, ExportFacts } from '../facts.ts';
import { memberDefinitions } from './definitions.ts';
import { MACROS } from './macros.ts';

/**
 * TeX keeps every key in a pool of about 6 MB, which the paper's packages share, and a row's line makes four keys.
 * Definitions of this many bytes therefore always fit.
 */
const MAX_BYTES = 1_000_000;
/** The numbers of rows to try for each list, until the definitions fit. */
const ROW_LIMITS = [Infinity, 5000, 3000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 1];

const HEADER = String.raw`% ${MARKER}. Do not edit: change the corpus, then run ${'`datasheet`'}.
% Load this file with \input in the preamble. Then write, for example:
%   \dsnumber{records}   \dspercent[1]{byLicense.MIT}   \dstable{byLicense}`;

/** Generates the file that gives a LaTeX paper every figure. */
export function exportLatex({ config, view }: ExportFacts): Export {
  const path = latexPath(config.outputs.latex);
  const figures = figuresOf(view);
  const lines = (maxRows: number): Iterable<string> =>
    withLimitNote(maxRows, memberDefinitions(figures, [], { maxRows, custom: config.custom }));
  let fitting: string[] | undefined;
  for (const maxRows of ROW_LIMITS) fitting ??= ifFitting(lines(maxRows));
  return { files: { [path]: `${[HEADER, MACROS, ...(fitting ?? lines(0))].join('\n')}\n` } };
}

function figuresOf(view: View): Fields {
  const names = [...Object.keys(FIGURES), 'custom', 'splits', 'sets', 'overlap', 'releases'] as (keyof View)[];
  const authors = view.dataset.authors && listed(view.dataset.authors.map(({ name }) => name));
  return { dataset: { ...view.dataset, authors }, ...Object.fromEntries(names.map((name) => [name, view[name]])) };
}

function* withLimitNote(maxRows: number, lines: Iterable<string>): Generator<string> {
  if (maxRows !== Infinity) yield `\\DSlimit{${formatNumber(maxRows)}}`;
  yield* lines;
}

/** Collects the lines, or gives up as soon as they pass `MAX_BYTES`. */
function ifFitting(lines: Iterable<string>): string[] | undefined {
  const kept: string[] = [];
  let bytes = 0;
  for (const line of lines) {
    bytes += Buffer.byteLength(line);
    if (bytes > MAX_BYTES) return undefined;
    kept.push(line);
  }
  return kept;
}
