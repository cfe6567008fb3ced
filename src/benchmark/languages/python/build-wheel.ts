import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eq, valid } from '@renovatebot/pep440';
import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { isPlainFile, readResult, withFolder } from '../../sandbox/files.ts';
import type { Exit } from '../../sandbox/limited-process.ts';
import { EnvironmentError, MachineError } from '../toolchain/errors.ts';
import { FULL_DISK } from '../toolchain/machine-causes.ts';
import { withoutPaths } from '../toolchain/without-paths.ts';
import type { Interpreter } from './interpreters.ts';
import { type Manifests, readManifests } from './manifests/read.ts';
import { cleanRequirements } from './manifests/requirement.ts';
import { normalizedPackageName } from './package-name.ts';
import type { Requirements } from './requirements.ts';
import type { SourceRelease, Target } from './resolver.ts';
import { lastError, runScript } from './script.ts';

/** What a build needs of the installer. */
export interface BuildTools {
  context: RunnerContext;
  environment(requirements: Requirements, target: Target): Promise<Interpreter>;
  cached(kind: string, key: unknown[], build: (folder: string) => Promise<unknown>): Promise<string>;
}

const texts = z.array(z.string()).default([]);
const builtSchema = z.object({
  /** Requirements that the build asked for and lacked. If there are any, nothing was built. */
  needs: texts,
  /** The wheel's proper file name. The wheel itself is at `built.whl`. */
  wheel: z.string().default(''),
  name: z.string().default(''),
  requiresDist: texts,
  testsRequire: texts,
  /** The tree's folders that the wheel's packages came from. */
  roots: texts,
  /** The tree's Python files that the wheel holds. */
  modules: texts,
});
export type Built = z.output<typeof builtSchema>;

interface Build {
  step: 'project' | 'dependency';
  /** The only folder that the build can change. The sources are in its `tree/`. */
  folder: string;
  manifests: Manifests;
  /** The version to give to a build that would ask git for it. */
  version: string;
  /** Packages that the build gets besides those that it declares. */
  extra?: string[];
  /** The names of the tree's submodules, which may be missing. */
  submodules?: string[];
}

const BUILD_SECONDS = 1800;
const MAX_ROUNDS = 4;
const VERSION_VARIABLES = [
  'SETUPTOOLS_SCM_PRETEND_VERSION',
  'PBR_VERSION',
  'PDM_BUILD_SCM_VERSION',
  'POETRY_DYNAMIC_VERSIONING_BYPASS',
];
/** New compilers refuse C that old ones took with a warning. */
const LENIENT_C = '-w -fcommon -Wno-error=implicit-function-declaration -Wno-error=incompatible-pointer-types';
/** Before pyproject.toml, a setup.py had no way to declare what it imports. These are the usual such imports. */
const UNDECLARED_IMPORT = /No module named '(numpy|Cython)'/;

/** Builds a wheel in the sandbox, with build tools of the target's day. Throws an `EnvironmentError` if it fails. */
export async function buildWheel(tools: BuildTools, build: Build, target: Target): Promise<Built> {
  const { requires = [], backend, backendPath = [] } = build.manifests.build;
  const usesSetuptools = backend === undefined || backend.startsWith('setuptools.');
  const given = [...requires, ...(usesSetuptools ? ['setuptools', 'wheel'] : []), ...(build.extra ?? [])];
  for (let round = 1; ; round++) {
    const { result, exit } = await runScript(tools.context.sandbox, {
      script: 'build_wheel.py',
      interpreter: await tools.environment({ required: cleanRequirements(given) }, target),
      job: { step: build.step, given, backend: usesSetuptools ? null : backend, backendPath },
      folder: build.folder,
      env: {
        ...Object.fromEntries(VERSION_VARIABLES.map((name) => [name, build.version])),
        // A build serves only a few tests, so a quick build matters more than quick code.
        CFLAGS: `-O0 -g0 ${LENIENT_C}`,
      },
      limits: { seconds: BUILD_SECONDS },
    });
    const built = builtSchema.safeParse(parseStored(result)).data;
    if (built?.wheel) return built;
    requireSpace(exit);
    const needs = built?.needs ?? guessNeeds(exit.output, build);
    if (round === MAX_ROUNDS || needs.every((each) => given.includes(each)))
      throw new EnvironmentError(
        exit.exceeded
          ? `it passed its limit on ${exit.exceeded}`
          : withoutPaths(lastError(exit), tools.context.sandbox.pathInside(build.folder, join(build.folder, 'tree'))),
      );
    given.push(...needs);
  }
}

function requireSpace({ wasDiskFull, output }: Exit): void {
  if (wasDiskFull || FULL_DISK.test(output)) throw new MachineError('the disk is full');
}

/** Guesses what a failed build lacked: a usual import, or the released package of a submodule that its output names. */
function guessNeeds(output: string, { submodules = [] }: Build): string[] {
  return UNDECLARED_IMPORT.exec(output)?.slice(1) ?? submodules.filter((name) => output.includes(name));
}

/** Returns the path of the wheel of a package that has none on the index. Each is built once for each Python. */
export async function buildSourceRelease(tools: BuildTools, source: SourceRelease, target: Target): Promise<string> {
  const { sandbox, scratch } = tools.context;
  const { archive, name, version } = source;
  const cached = await tools.cached('wheels', [archive, target.python.executable, target.python.version], (output) =>
    withFolder(scratch, async (folder) => {
      const { exit } = await runScript(sandbox, {
        script: 'build_wheel.py',
        interpreter: target.python,
        job: { step: 'unpack', archive },
        folder,
        readable: [archive],
        limits: { seconds: BUILD_SECONDS },
      });
      if (exit.exitCode !== 0) {
        requireSpace(exit);
        throw new EnvironmentError(withoutPaths(lastError(exit), folder));
      }
      const manifests = await readManifests(['pyproject.toml', 'setup.cfg'], async (path) =>
        readResult(join(folder, path)),
      );
      const { wheel } = await buildWheel(tools, { step: 'dependency', folder, manifests, version }, target);

      // The wheel's name decides which package it is installed as, and the build chose that name.
      const [, builtName = '', builtVersion = ''] = /^([\w.]+)-([\w.+!]+)-[\w.-]+\.whl$/.exec(wheel) ?? [];
      const isThatRelease =
        normalizedPackageName(builtName) === name && valid(builtVersion) && eq(builtVersion, version);
      if (!isThatRelease || !isPlainFile(join(folder, 'built.whl'))) throw new EnvironmentError(`it made ${wheel}`);
      copyFileSync(join(folder, 'built.whl'), join(output, wheel));
    }),
  );
  return join(cached, readdirSync(cached)[0] ?? '');
}
