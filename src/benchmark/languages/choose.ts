import { posix } from 'node:path';
import { distinct } from '../../dataset/text/order.ts';
import { isWrittenIn, type Language, nameOfFiles, namesOf } from '../run/language.ts';
import { LANGUAGES, languageNames } from './table.ts';

/** The endings of source files, by which a message names a language that is not read. */
const OTHER_ENDINGS = {
  C: 'c',
  'C#': 'cs',
  'C++': 'cc cpp cxx',
  Dart: 'dart',
  Elixir: 'ex exs',
  Haskell: 'hs',
  Java: 'java',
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
};

/** A language is a project's too if it has tests of its own, and this share of the main language's number of files. */
const LEAST_SHARE = 0.1;

/**
 * Picks a language by the first of these lists of paths that has a file in any, so the most telling list goes first. One
 * that has both tests and other files there is preferred, then the one with the most test files, then with the most files.
 */
export async function chooseLanguage(...lists: string[][]): Promise<Language> {
  const paths = lists.find((list) => languagesIn(list).length > 0) ?? [];
  const counted = await Promise.all(
    languagesIn(paths).map(async (language) => {
      const own = withEnding(paths, language.endings);
      const tests = own.filter((await language.reader()).isTestFile).length;
      return { language, files: own.length, tests, hasBoth: Number(tests > 0 && tests < own.length) };
    }),
  );
  const [best] = counted.sort((a, b) => b.hasBoth - a.hasBoth || b.tests - a.tests || b.files - a.files);
  return best?.language ?? (LANGUAGES[0] as Language);
}

/** Lists the languages that any of these paths is in, in the order of the table. */
export function languagesIn(paths: string[]): Language[] {
  return LANGUAGES.filter((language) => paths.some((path) => isWrittenIn(language, path)));
}

/** Lists those of a tree's files that some names of tests point to, in any language's notation. */
export async function filesOfTests(names: string[], files: string[]): Promise<string[]> {
  const known = new Set(files);
  const found = languagesIn(files).map(async (language) => {
    const { fileOfTest, idOfTest } = await language.reader();
    const named = names.flatMap((name) => fileOfTest(idOfTest(name.trim(), files)) ?? []);
    return named.filter((path) => known.has(path) && isWrittenIn(language, path));
  });
  return distinct((await Promise.all(found)).flat());
}

/** Names the language of a project's files, and throws if it is not read. A helper script does not count. */
export async function projectLanguage(files: string[]): Promise<string> {
  const language = await chooseLanguage(files);
  const others = Object.entries(OTHER_ENDINGS).map(([name, endings]) => ({ name, endings: endings.split(' ') }));
  // A language that is read comes first, so that it wins a tie.
  const [main] = [...LANGUAGES, ...others]
    .map(({ name, endings }) => ({ name, count: withEnding(files, endings).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const isMainRead = LANGUAGES.some(({ name }) => name === main?.name);
  const hasTests = files.some((await language.reader()).isTestFile);
  if (isMainRead || (hasTests && withEnding(files, language.endings).length >= LEAST_SHARE * (main?.count ?? 0)))
    return nameOfFiles(language, files);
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
  const isNamed = (language: Language): boolean =>
    [...namesOf(language), ...language.endings].some((name) => name.toLowerCase() === withoutVersion);
  return LANGUAGES.find(isNamed) ?? stated;
}

function withEnding(files: string[], endings: string[]): string[] {
  return files.filter((path) => endings.includes(posix.extname(path).slice(1).toLowerCase()));
}
