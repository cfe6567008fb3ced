import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Source } from '../../dataset/git/source.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { listed, quoted } from '../../dataset/text/phrases.ts';
import type { ListKind } from './list-column.ts';
import { type Results, readResults } from './read-results.ts';
import type { TableSettings } from './result-table.ts';

/** The results that one command scores. */
export interface Systems {
  runs: Results[];
  /** The runs of the system that `--against` gives. */
  otherRuns: Results[];
  /** What the results list. Undefined if they are outcomes. */
  lists: ListKind | undefined;
}

interface SystemsOptions {
  against?: string[];
  onNote?(note: string): void;
}

/** Reads the runs of both systems, which must all be of one kind. */
export async function readSystems(
  source: Source,
  files: string[],
  settings: TableSettings,
  { against = [], onNote }: SystemsOptions,
): Promise<Systems> {
  const readRuns = async (names: string[]): Promise<Results[]> => {
    const runs: Results[] = [];
    for (const file of names) runs.push(await readResults(source, file, settings));
    refuseSameFile(source, names);
    if (runs.length > 1) for (const note of doubtsAbout(runs)) onNote?.(note);
    return runs;
  };
  const [runs, otherRuns] = [await readRuns(files), await readRuns(against)];
  requireOneKind([...runs, ...otherRuns], ({ lists }) => lists ?? 'outcomes');
  requireOneKind([...runs, ...otherRuns], ({ answers }) => answers && `the grades of ${answers}`);
  return { runs, otherRuns, lists: runs[0]?.lists };
}

/** Throws if two files hold different things. `kindOf` gives undefined for a file that does not say. */
function requireOneKind(runs: Results[], kindOf: (run: Results) => string | undefined): void {
  const [first, ...others] = runs.filter(kindOf);
  const odd = first && others.find((run) => kindOf(run) !== kindOf(first));
  if (!odd) return;
  const message = `This file has ${kindOf(odd)}, but ${first.file} has ${kindOf(first)}. Score them apart.`;
  throw new DatasheetError('bad-input', message, { file: odd.file });
}

function refuseSameFile(source: Source, files: string[]): void {
  const realPath = (file: string): string =>
    source.pathOnDisk ? realpathSync(source.pathOnDisk(file)) : resolve(file);
  for (const [, file] of files.length > 1 ? groupBy(files, realPath).values() : [])
    if (file) throw new DatasheetError('bad-usage', 'This file is given twice. Give each run once.', { file });
}

/** Lists the signs that several files are not repeats of one system. Each can also be true of real repeats. */
function doubtsAbout(runs: Results[]): string[] {
  const namesOf = (some: Results[]): string =>
    listed(
      some.map(({ file }) => file),
      { limit: 5 },
    );
  const models = distinct(
    runs.flatMap(({ graded }) => [...graded.values()].flat().flatMap(({ model }) => model ?? [])),
  );
  const copies = [...groupBy(runs, ({ digest }) => digest).values()].filter((same) => same.length > 1);
  const ids = runs.flatMap(({ byId }) => [...byId.keys()]);
  return [
    models.length > 1 &&
      `${namesOf(runs)} are scored as repeats of one system, but name the models ${listed(models.map(quoted), { limit: 5 })}. To compare systems, use \`--against\`.`,
    ...copies.map((same) => `${namesOf(same)} have the same bytes. If they are copies of one run, give only one.`),
    new Set(ids).size === ids.length &&
      `${namesOf(runs)} are scored as repeats, but share no id. If they are parts of one run, join them in one file.`,
  ].filter((note) => typeof note === 'string');
}
