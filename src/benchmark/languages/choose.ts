import { posix } from 'node:path';
import { groupBy } from '../../dataset/text/order.ts';

/** The endings of source files. Python is first, so that it wins a tie. */
const ENDINGS = {
  Python: 'py',
  C: 'c',
  'C#': 'cs',
  'C++': 'cc cpp cxx',
  Dart: 'dart',
  Elixir: 'ex exs',
  Go: 'go',
  Haskell: 'hs',
  Java: 'java',
  JavaScript: 'js jsx mjs cjs',
  Julia: 'jl',
  Kotlin: 'kt',
  Lua: 'lua',
  Perl: 'pl pm',
  PHP: 'php',
  R: 'r',
  Ruby: 'rb',
  Rust: 'rs',
  Scala: 'scala',
  Swift: 'swift',
  TypeScript: 'ts tsx',
};

/** Python is a project's language too if it has tests of its own, and this share of the main language's number of files. */
const LEAST_SHARE = 0.1;

/** Throws unless Python is a language of a project's files. A helper script does not make it so. */
export function requireReadLanguage(files: string[], hasPythonTests: boolean): void {
  const byEnding = groupBy(files, (path) => posix.extname(path).slice(1).toLowerCase());
  const [main] = Object.entries(ENDINGS)
    .map(([name, endings]) => ({ name, count: endings.split(' ').flatMap((each) => byEnding.get(each) ?? []).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const python = byEnding.get('py')?.length ?? 0;
  if (main?.name === 'Python' || (hasPythonTests && python >= LEAST_SHARE * (main?.count ?? 0))) return;
  const language = main ? `its language, ${main.name},` : 'its language';
  throw new Error(`${language} is not read: \`mine\` finds fixes only in Python. \`--tickets\` suits any language`);
}
