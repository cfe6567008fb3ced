// Chooses the framework that runs a test file, from the file's imports and from the project's scripts and settings.

import { posix } from 'node:path';
import picomatch from 'picomatch';
import { foldersAbove } from '../environment/project.ts';
import { EMPTY_MANIFEST, parseManifest } from '../manifest.ts';
import { nycModules } from './nyc.ts';
import { FRAMEWORKS, type Framework, plainScript, type TestScript, testScripts } from './scripts.ts';

export interface Project {
  files: string[];
  /** Gives an empty text for a file that the project lacks. */
  read(path: string): Promise<string>;
  isInstalled(name: string): boolean;
}

export interface Choice extends TestScript {
  /** The folder of the package whose settings apply. */
  folder: string;
  /** Whether the file takes `it` and its like for granted, and does not import them. */
  usesGlobals: boolean;
}

export const NEEDS_BROWSER = 'it needs a browser';
const NOT_RUN_HERE = 'is not one that is run here';

const IMPORTS: [RegExp, Framework][] = [
  [/^vitest$/, 'vitest'],
  [/^node:test$/, 'node:test'],
  [/^(blue-)?tape(-catch|-promise.*)?$/, 'tape'],
  [/^@jest\/globals$/, 'jest'],
  [/^mocha$/, 'mocha'],
];
const BROWSER_DRIVER =
  /^(@playwright\/|playwright|puppeteer|cypress$|selenium-webdriver|@vitest\/browser|vitest\/browser)/;
const OTHER_FRAMEWORK = /^(ava|tap|uvu|jasmine|qunit|nodeunit|vows|brittle|zora|bun:test|@japa\/runner|(@hapi\/)?lab)$/;
const SETTINGS: [RegExp, Framework][] = [
  [/^vitest\.(config|workspace)\./, 'vitest'],
  [/^jest\.config\./, 'jest'],
  [/^\.mocharc/, 'mocha'],
];

/** Returns the reason instead, if the file cannot be run here. */
export async function chooseFramework(project: Project, file: string, text: string): Promise<Choice | string> {
  const imports = importsIn(text);
  if (imports.some((name) => BROWSER_DRIVER.test(name))) return NEEDS_BROWSER;
  const imported = importedFramework(text);
  const other = imports.find((name) => OTHER_FRAMEWORK.test(name));
  if (other && !imported) return notRun(other);

  const packages = await packagesAround(project, file);
  const fitting = (scripts: 'scripts' | 'configured' | 'declared'): Choice[] =>
    packages.flatMap(({ folder, ...each }) =>
      each[scripts]
        .filter(({ framework }) => framework === (imported ?? framework))
        .map((script) => ({ ...script, folder, usesGlobals: !imported })),
    );
  const scripts = fitting('scripts');
  const naming = scripts.find(({ folder, patterns }) =>
    patterns.some((pattern) => matches(posix.relative(folder, file), pattern)),
  );
  if (!naming && !imported && (await isForKarma(project, file))) return NEEDS_BROWSER;

  // A script without paths runs every file. One with other paths still has the project's loaders.
  const general = [...scripts.filter(({ patterns }) => patterns.length === 0), ...scripts, ...fitting('configured')];
  const [nearest] = [naming ?? [], general].flat().sort((a, b) => depthOf(b.folder) - depthOf(a.folder));
  const chosen = nearest ?? fitting('declared')[0];
  if (chosen) return chosen;
  const declared = packages.flatMap(({ dependencies }) => dependencies).find((name) => OTHER_FRAMEWORK.test(name));
  if (declared && !imported) return notRun(declared);
  const framework = imported ?? FRAMEWORKS.find((name) => project.isInstalled(name)) ?? 'node:test';
  const needsLoader = !['vitest', 'jest'].includes(framework) && project.isInstalled('tsx');
  return {
    ...plainScript(framework),
    nodeArgs: needsLoader ? ['--import', 'tsx'] : [],
    folder: '.',
    usesGlobals: !imported,
  };
}

export function importsIn(text: string): string[] {
  return Array.from(text.matchAll(/^[^'"`/*\n]*(?:\bfrom |\brequire\()['"]([^'"]+)['"]/gm), ([, name = '']) => name);
}

export function importedFramework(text: string): Framework | undefined {
  const imports = importsIn(text);
  return IMPORTS.find(([pattern]) => imports.some((name) => pattern.test(name)))?.[1];
}

/** Whether a script's pattern stands for a path, as a glob or as a folder. */
function matches(path: string, pattern: string): boolean {
  return pattern !== '' && picomatch.isMatch(path, [pattern, `${pattern.replace(/\/$/, '')}/**`]);
}

function notRun(framework: string): string {
  return `its framework, ${framework}, ${NOT_RUN_HERE}`;
}

/** Whether a reason says that a test cannot run in any environment. */
export function isNeverRun(why: string): boolean {
  return why.includes(NEEDS_BROWSER) || why.includes(NOT_RUN_HERE);
}

function depthOf(folder: string): number {
  return folder === '.' ? 0 : folder.split('/').length;
}

interface Package extends Record<'scripts' | 'configured' | 'declared', TestScript[]> {
  folder: string;
  dependencies: string[];
}

/** Reads the packages whose folders hold a file, the nearest first. */
async function packagesAround({ files, read }: Project, file: string): Promise<Package[]> {
  const found = foldersAbove(file)
    .filter((folder) => files.includes(posix.join(folder, 'package.json')))
    .map(async (folder): Promise<Package> => {
      const manifest = parseManifest(await read(posix.join(folder, 'package.json'))) ?? EMPTY_MANIFEST;
      const names = files.filter((path) => posix.dirname(path) === folder).map((path) => posix.basename(path));
      const configured = SETTINGS.filter(
        ([pattern, framework]) => Reflect.get(manifest, framework) || names.some((name) => pattern.test(name)),
      );
      const dependencies = Object.keys({ ...manifest.devDependencies, ...manifest.dependencies });
      return {
        ...{
          folder,
          dependencies,
          scripts: testScripts(manifest.scripts, await nycModules(read, folder, manifest.nyc)),
        },
        configured: configured.map(([, framework]) => plainScript(framework)),
        declared: FRAMEWORKS.filter((name) => dependencies.includes(name)).map(plainScript),
      };
    });
  return Promise.all(found);
}

/** Whether a glob in karma's settings stands for a file. */
async function isForKarma({ files, read }: Project, file: string): Promise<boolean> {
  for (const path of files.filter((each) => /(^|\/)karma[\w.-]*\.[cm]?[jt]s$/.test(each))) {
    const globs = Array.from(
      (await read(path)).matchAll(/['"`](?:\.\/)?(\w[^'"`\s]*\.[\w{},]+)['"`]/g),
      ([, glob = '']) => glob,
    );
    if (globs.some((glob) => [file, posix.relative(posix.dirname(path), file)].some((each) => matches(each, glob))))
      return true;
  }
  return false;
}
