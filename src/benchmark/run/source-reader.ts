// What is known of a language's files without running any of them.

import type { Observation } from './environment.ts';
import type { MutationRules } from './mutation-rules.ts';

export type BeforeAndAfter<Value> = Record<'before' | 'after', Value>;

/** `unread-source` is the project's code in another language, such as C. `other` includes docs and build scripts. */
export type PathKind = 'source' | 'unread-source' | 'test' | 'other';

/** A part of a source file that differs between two versions, as its lines without comments and blank lines. */
export interface ChangedUnit extends BeforeAndAfter<string[]> {
  /** The qualified name of a function or class. Empty for the code outside all of them. */
  name: string;
  isFunction: boolean;
}

/** A function's exact text before and after a fix. */
export interface ChangedFunction extends BeforeAndAfter<string> {
  name: string;
  /** The function's documentation, which may hold examples. Empty if it has none. */
  documentation: string;
}

export interface SourceChange {
  /** In the order of the new version, followed by those that it no longer has. */
  units: ChangedUnit[];
  /** Set if the change lies in one function that both versions have, but for added lines that the function does not need. */
  onlyFunction?: ChangedFunction;
}

export interface TestDefinition {
  /** The test's name within its file, with its classes. An inherited test is listed under each class that has it. */
  qualifiedName: string;
  /** The bare name, as a `TestSelection` takes it. */
  name: string;
  /** For a test whose name is made at run time, matches the qualified names that its cases may get. */
  pattern?: RegExp;
  /** The test's code without its name, comments and layout. */
  code: string;
  /** The code of what the test refers to in its file, such as a table of cases or a fixture. */
  referencedCode: string;
}

/** Tests that fail whatever the project's code does. */
export interface FailingTests {
  /** The text of each file to write, by its path. */
  files: Map<string, string>;
  /** The tests' names, as a `TestSelection` takes them. */
  names: string[];
}

/** Separates lines that do not follow each other, such as two hunks of a diff. */
export const GAP = '\n\0\n';

/** What can be told of some lines of code, such as those that a diff adds. */
export interface Fragment {
  /** The lines without comments, documentation and imports. */
  code: string;
  /** The lines without comments, documentation and the wording of errors and warnings. It is only for comparing two versions. */
  logic: string;
  /** The fixed parts of the strings, which lie between their placeholders. */
  strings: string[];
  /** The names that the lines offer to other code: of functions, attributes, optional parameters and raised errors. */
  defined: string[];
  /** The names that the lines take from other code. */
  used: string[];
}

/** One way in which a test failed on the broken code. */
export interface FailedCase extends Observation {
  /** The test's id. */
  id: string;
  /** What the framework said of the failure. Empty if that differs from run to run. */
  why: string;
}

export interface TextFile {
  path: string;
  text: string;
}

/** The paths of a module on its own and of its tests, in a tree that has nothing else. */
export interface ModuleFiles {
  source: string;
  tests: string;
}

export interface SourceReader {
  /** What the language calls a function's documentation. A mined record has it as its `spec_source`. */
  documentationName: string;
  /**
   * Given all of a tree's files, returns a test of whether a path is part of the tests, their fixtures or their data.
   * `withoutTests` are files that are known to define no test, and so may be the project's own code whatever their names.
   */
  testPaths(files: string[], withoutTests?: string[]): (path: string) => boolean;
  /** Whether a path is a file that defines tests. */
  isTestFile(path: string): boolean;
  /** Whether the text of a file that `isTestFile` accepts has tests. A package's own code may have such a name. */
  definesTests(text: string): boolean;
  /** For a file that has the test framework's settings among others, returns a function that picks those from its text. */
  testSettingsIn(path: string): ((text: string) => string) | undefined;
  /**
   * Given all of a tree's files, returns a test of whether a path is something that the tests are run with, although
   * `testPaths` lacks it: a copy of another project's package, or a file that the tests' settings name.
   */
  testTools?(files: string[], read: (path: string) => Promise<string>): Promise<(path: string) => boolean>;
  /** Adds tests that have to fail to a test file, or beside it. Each has the random `name` in its own. */
  failingTests(path: string, text: string, name: string): FailingTests;
  /**
   * Writes a file, in the folder of the file `beside`, with one test that imports these modules and checks nothing.
   * `tested` is a file of the code under test, for a language whose tests must be part of that code's package.
   */
  emptyTest(beside: string, modules: string[], tested?: TextFile): TextFile;
  /** Removes the tests of these qualified names from a test file. */
  withoutTests(text: string, qualifiedNames: string[]): string;
  /** Adds another version of a source file to it as comments: in each function that differs, and whole at the end. */
  withCommentedCopy(text: string, other: string): string;
  /** Finds the first and the last line of the body of each function that has this qualified name. */
  bodyLines(text: string, qualifiedName: string): { first: number; last: number }[];
  /** Rewrites a test's name, in any usual notation, as the runner takes it. `files` are the tree's, likeliest first. */
  idOfTest(name: string, files: string[]): string;
  /** The file that a test's name points to, or undefined if the name does not say. */
  fileOfTest(name: string): string | undefined;
  /** Given all of a tree's files, returns a function that says what a path holds. */
  pathKinds(files: string[]): (path: string) => PathKind;
  /** Given all of a tree's files, returns the name under which a source file is imported. */
  moduleName(path: string, files: ReadonlySet<string>): string;
  /**
   * Names the files for a record that is a module on its own, and that may state its `language`. `problem` says why
   * there are none, as in "the module …".
   */
  loneModuleFiles(module: string, language?: string): ModuleFiles | { problem: string };
  compare(file: BeforeAndAfter<string>): SourceChange;
  readFragment(lines: string): Fragment;
  /** Whether two versions of a source file differ only in comments, documentation or the project's version number. */
  isSameCode(file: BeforeAndAfter<string>): boolean;
  /** Lists the tests that a test file's text defines. */
  tests(text: string): TestDefinition[];
  /**
   * Whether these versions of some test files plainly have a new test or, with `orChanged`, a changed one. False leaves
   * that open. A file that one version lacks is empty in it.
   */
  hasPlainNewTest?(files: BeforeAndAfter<string>[], orChanged: boolean): boolean;
  /** Splits the id of a collected test into the names that its definition has. */
  namesOfTest(id: string): Pick<TestDefinition, 'qualifiedName' | 'name'>;
  /** For a subtest that cannot fail without the test that it is part of, gives the id of that test. */
  outerTestOf?(id: string): string | undefined;
  /**
   * Writes code that shows a failure, with what was expected and what happened, and without the test's name or its
   * assertions' own form. `cases` are of one test, whose file is `testFile`. Undefined if that file does not define it.
   */
  reproduction(testFile: BeforeAndAfter<string>, cases: [FailedCase, ...FailedCase[]]): string | undefined;
  /** Removes runnable examples and their output from prose, and any line that is the output of one in `sources`. */
  withoutExamples(text: string, sources: string[]): string;
  /**
   * Whether a failure on the parent is only for a name or keyword that the fix adds. `why` is the exception's first
   * line, and `fix` has the whole source file.
   */
  lacksName(why: string, fix: BeforeAndAfter<string>): boolean;
  mutationRules: MutationRules;
}
