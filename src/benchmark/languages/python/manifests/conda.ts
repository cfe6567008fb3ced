import { parse } from 'yaml';
import { strings, table } from './toml.ts';

const usualPlace = /^(\.?ci\/(requirements[/-])?)?(environment|py3\d+)\.ya?ml$/;
// Conda also installs interpreters, compilers and C libraries, which the package index does not have.
const notOnIndex =
  /^(python|pip|conda.*|mamba|nomkl|mkl|hdf[45]|lib.*|.*compilers?|gcc.*|gxx.*|make|git|nodejs|pandoc)$/;

/** Returns the path of the project's main conda environment file, if it has one. */
export function condaFile(files: string[]): string | undefined {
  const found = files.filter((path) => usualPlace.test(path)).sort(new Intl.Collator('en', { numeric: true }).compare);
  return found.find((path) => path.includes('environment')) ?? found.at(-1);
}

/** Returns an environment file's `pip:` list, and its conda packages' names without their conda-style versions. */
export function condaRequirements(text: string): string[] {
  let dependencies: unknown[];
  try {
    dependencies = [table(parse(text, { logLevel: 'error' })).dependencies].flat();
  } catch {
    return [];
  }
  const names = strings(dependencies).map((line) =>
    line.replace(/^.*::|[\s=<>!~].*/g, '').replace(/-(base|core)$/, ''),
  );
  return [
    ...names.filter((name) => !notOnIndex.test(name)),
    ...dependencies.flatMap((item) => strings(table(item).pip)),
  ];
}
