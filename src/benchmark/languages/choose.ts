import { posix } from 'node:path';
import type { Language } from '../run/language.ts';
import { LANGUAGES, languageNames } from './table.ts';

/** The endings of source files, by which a message names a language that is not read. */
const OTHER_ENDINGS = {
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

/** A language is a project's too if it has tests of its own, and this share of the main language's number of files. */
const LEAST_SHARE = 0.1;

/** Picks the language that has the most test files among a tree's files, and then the one with the most files. */
export async function chooseLanguage(files: string[]): Promise<Language> {
  const counted = await Promise.all(
    LANGUAGES.map(async (language) => {
      const own = withEnding(files, language.endings);
      const tests = own.length > 0 ? own.filter((await language.reader()).isTestFile) : [];
      return { language, files: own.length, tests: tests.length };
    }),
  );
  return counted.reduce((best, next) => ((next.tests - best.tests || next.files - best.files) > 0 ? next : best))
    .language;
}

/** Throws unless a project's files are in this language. A helper script does not make it so. */
export async function requireLanguage(language: Language, files: string[]): Promise<void> {
  const others = Object.entries(OTHER_ENDINGS).map(([name, endings]) => ({ name, endings: endings.split(' ') }));
  // A language that is read comes first, so that it wins a tie.
  const [main] = [...LANGUAGES, ...others]
    .map(({ name, endings }) => ({ name, count: withEnding(files, endings).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  if (LANGUAGES.some(({ name }) => name === main?.name)) return;
  const hasTests = files.some((await language.reader()).isTestFile);
  if (hasTests && withEnding(files, language.endings).length >= LEAST_SHARE * (main?.count ?? 0)) return;
  const subject = main ? `its language, ${main.name},` : 'its language';
  throw new Error(
    `${subject} is not read: \`mine\` finds fixes only in ${languageNames()}. \`--tickets\` suits any language`,
  );
}

/**
 * Picks the language of a module on its own: by its file ending, else the one that its record `states`, else the first.
 * Returns only the name of a language that is not read.
 */
export function languageOfModule(module: string, stated: string | undefined): Language | string {
  const hasEnding = (endings: string[]): boolean => withEnding([module], endings).length > 0;
  const byEnding = LANGUAGES.find(({ endings }) => hasEnding(endings));
  if (byEnding) return byEnding;
  if (stated === undefined) {
    const [other] = Object.entries(OTHER_ENDINGS).find(([, endings]) => hasEnding(endings.split(' '))) ?? [];
    return other ?? (LANGUAGES[0] as Language);
  }
  const withoutVersion = stated.toLowerCase().replace(/[\s\d.]+$/, '');
  return LANGUAGES.find(({ name, endings }) => [name.toLowerCase(), ...endings].includes(withoutVersion)) ?? stated;
}

function withEnding(files: string[], endings: string[]): string[] {
  return files.filter((path) => endings.includes(posix.extname(path).slice(1).toLowerCase()));
}
