import type { EnvironmentDescription, TestReport } from '../../run/environment.ts';
import type { Interpreter } from './interpreters.ts';
import type { ProjectBuild } from './project-build.ts';

type FailedBuild = Pick<TestReport, 'machineProblem'> & { problem: string };

export interface PytestSetup {
  interpreter: Interpreter;
  packagesDate: EnvironmentDescription['packagesDate'];
  undated?: string[];
  loadsPlugins: boolean;
  /** Set for a project that has a test runner of its own, and a conftest.py that breaks its tests under pytest. */
  ignoresConftest?: boolean;
  /** Whether the project's `filterwarnings` apply. They may turn a warning from any package into a failure. */
  keepsWarningFilters: boolean;
  /**
   * Returns what building a git tree made, or why it failed. The reference's build may stand in, unless `isExact` is set.
   * Absent for the machine's own packages.
   */
  build?(tree: string, options?: { isExact: boolean }): Promise<ProjectBuild | FailedBuild | undefined>;
}
