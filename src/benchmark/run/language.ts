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
  };
  /** Lists the files that a record's `module` may stand for, if it has no slash. They may lie in any folder. */
  filesOfModule(module: string): string[];
  reader(): Promise<SourceReader>;
  runner(context: RunnerContext): Promise<TestRunner>;
}

export function isWrittenIn({ endings }: Language, path: string): boolean {
  return endings.some((ending) => path.endsWith(`.${ending}`));
}
