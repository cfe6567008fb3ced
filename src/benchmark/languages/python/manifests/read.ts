import { validRange } from '@renovatebot/pep440';
import { parseIni } from '../ini.ts';
import { condaFile, condaRequirements } from './conda.ts';
import type { Declared } from './declared.ts';
import { tableRequirements } from './poetry.ts';
import { fromPyproject } from './pyproject.ts';
import { cleanRequirements } from './requirement.ts';
import { ownExtras, type ReadText, requirementsFiles, withIncludes } from './requirements-files.ts';
import { fromSetupCfg, fromSetupPy, setupCfgList } from './setuptools.ts';
import { parseToml, string, strings, table } from './toml.ts';
import { fromTox } from './tox.ts';

/** What a project's manifests say at one commit. Every requirement has passed `cleanRequirement`. */
export interface Manifests {
  name?: string;
  /** A PEP 440 specifier. */
  requiresPython?: string;
  /** Minor versions such as '3.8', from the classifiers, else from tox's list of environments. */
  listedPythons: string[];
  build: { requires?: string[]; backend?: string; backendPath?: string[] };
  /** The runtime dependencies that can be read without running setup.py. */
  dependencies: string[];
  extras: Record<string, string[]>;
  /** The extras that tox or a list of test requirements asks for. */
  testExtras: string[];
  testRequirements: string[];
  /** Development and optional requirements, but not those for docs or linting. */
  otherRequirements: string[];
}

/** Reads the manifests among a tree's files without running any code. A malformed one counts as absent. */
export async function readManifests(
  files: string[],
  read: (path: string) => Promise<string | undefined>,
): Promise<Manifests> {
  const tree = new Set(files);
  const text: ReadText = async (path) =>
    ((tree.has(path) && (await read(path))) || '').replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const pyproject = parseToml(await text('pyproject.toml'));
  const setupCfg = parseIni(await text('setup.cfg'));
  const packaging = [...fromPyproject(pyproject), fromSetupCfg(setupCfg), fromSetupPy(await text('setup.py'))];
  const name = packaging.find((source) => source.name)?.name;
  const sources = [
    ...packaging,
    fromTox(await text('tox.ini'), setupCfg, pyproject, parseToml(await text('tox.toml'))),
    await fromLists(tree, text, name !== undefined || tree.has('setup.py')),
  ];
  const lines = (key: 'dependencies' | 'testRequirements' | 'otherRequirements'): Promise<string[]> =>
    withIncludes(
      sources.flatMap((source) => source[key] ?? []),
      text,
    );
  const extras: [string, string[]][] = [];
  for (const [extra, list] of sources.flatMap((source) => source.extras ?? [])) {
    extras.push([extra, cleanRequirements(await withIncludes(list, text))]);
  }
  const testLines = await lines('testRequirements');
  return {
    name,
    // Old installers accepted `>=3.6.*`, which PEP 440 does not.
    requiresPython: sources
      .map((source) => source.requiresPython?.replace(/([<>]=?\s*[\d.]+)\.\*/g, '$1').trim())
      .find((specifier) => specifier && validRange(specifier)),
    listedPythons: [...new Set(sources.find((source) => source.listedPythons?.length)?.listedPythons)],
    build: buildSystem(table(pyproject['build-system']), setupCfgList(setupCfg.options?.setup_requires)),
    dependencies: cleanRequirements(await lines('dependencies')),
    extras: Object.fromEntries(extras),
    testExtras: [
      ...new Set([...sources.flatMap((source) => source.testExtras ?? []), ...testLines.flatMap(ownExtras)]),
    ],
    testRequirements: cleanRequirements(testLines),
    otherRequirements: cleanRequirements(await lines('otherRequirements')),
  };
}

/** Reads the lists that are no part of a package's metadata: requirements files, Pipfile and conda's file. */
async function fromLists(tree: Set<string>, text: ReadText, isPackaged: boolean): Promise<Declared> {
  const include = (path: string): string => `-r ${path}`;
  const pipfile = parseToml(await text('Pipfile'));
  const others = requirementsFiles(tree, 'other').filter((path) => isPackaged || path !== 'requirements.txt');
  return {
    dependencies: isPackaged ? [] : [include('requirements.txt')],
    testRequirements: requirementsFiles(tree, 'test').map(include),
    otherRequirements: [
      ...others.map(include),
      ...tableRequirements(pipfile.packages),
      ...tableRequirements(pipfile['dev-packages']),
      ...condaRequirements(await text(condaFile([...tree]) ?? '')),
    ],
  };
}

function buildSystem(system: Record<string, unknown>, setupRequires: string[]): Manifests['build'] {
  const declared = Array.isArray(system.requires);
  // `requires` is the whole list when it is given, and setup_requires takes setuptools for granted.
  const requires = [...(declared ? strings(system.requires) : ['setuptools', 'wheel']), ...setupRequires];
  return {
    requires: declared || setupRequires.length > 0 ? cleanRequirements(requires) : undefined,
    backend: string(system['build-backend']),
    backendPath: system['backend-path'] === undefined ? undefined : strings(system['backend-path']),
  };
}
