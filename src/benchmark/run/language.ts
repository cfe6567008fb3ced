import type { TestRunner } from './environment.ts';
import type { RunnerContext } from './settings.ts';
import type { SourceReader } from './source-reader.ts';

/**
 * All that is known of a programming language. `languages/table.ts` lists them. Every command loads this object for
 * its flags, so `reader` and `runner` import their code only when they are called.
 */
export interface Language {
  name: string;
  /** The endings of its source files, without the dot. */
  endings: string[];
  /** The variants of it that records name as languages of their own, each with those of the `endings` that it takes. */
  dialects?: Record<string, string[]>;
  /** The flag that names the interpreters to try. `settings.interpreters` has its values under this name. */
  flag: { name: string; description: string };
  /** Its words in messages. */
  words: {
    /** What finds and runs the tests, as in "… did not find test_a". */
    framework: string;
    /** What a record lists its tests by, as in "the column of …". */
    testIds: string;
    /** The reason for a SKIP if the runner offers no environment. */
    noEnvironment: string;
    /** What a run's seed is called, as in "under … 2". Absent if the language has no use for one. */
    seed?: string;
  };
  /** Lists the files that a record's `module` may stand for, if it has no slash. They may lie in any folder. */
  filesOfModule(module: string): string[];
  reader(): Promise<SourceReader>;
  runner(context: RunnerContext): Promise<TestRunner>;
}

export function isWrittenIn({ endings }: Pick<Language, 'endings'>, path: string): boolean {
  return endings.some((ending) => path.endsWith(`.${ending}`));
}

/** A language's own name, and then those of its dialects. */
export function namesOf({ name, dialects = {} }: Language): string[] {
  return [name, ...Object.keys(dialects)];
}

/** Names the language or the dialect that most of these source files are in. A dialect wins a tie. */
export function nameOfFiles(language: Language, paths: string[]): string {
  const own = paths.filter((path) => isWrittenIn(language, path));
  const hasHalf = (endings: string[]): boolean =>
    own.length > 0 && 2 * own.filter((path) => isWrittenIn({ endings }, path)).length >= own.length;
  return Object.entries(language.dialects ?? {}).find(([, endings]) => hasHalf(endings))?.[0] ?? language.name;
}
