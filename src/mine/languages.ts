import { posix } from 'node:path';
import { groupBy } from '../model/order.ts';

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

/** Throws unless Python is the main language of a project's files. A helper script does not make it so. */
export function requireReadLanguage(files: string[]): void {
  const byEnding = groupBy(files, (path) => posix.extname(path).slice(1).toLowerCase());
  const [main] = Object.entries(ENDINGS)
    .map(([name, endings]) => ({ name, count: endings.split(' ').flatMap((each) => byEnding.get(each) ?? []).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  if (main?.name === 'Python') return;
  const language = main ? `its language, ${main.name},` : 'its language';
  throw new Error(`${language} is not read: \`mine\` finds fixes only in Python. \`--tickets\` suits any language`);
}
