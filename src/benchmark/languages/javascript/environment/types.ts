// What the environments offer to the code that runs a project's test framework. `nodeEnvironments` makes them.

import type { Environment, Obstacle, Prepared, Reference, TestRunner, TreeCheckout } from '../../../run/environment.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import type { SandboxCommand } from '../../../sandbox/sandbox.ts';

export interface NodeInterpreter {
  executable: string;
  /** Such as `20.11.1`. */
  version: string;
  /** The files and folders that it needs, and its npm. */
  paths: string[];
}

/** `cwd` is by default the checkout's root, and the time limit the usual one. */
export interface NodeCommand extends Pick<SandboxCommand, 'args' | 'cwd' | 'readable' | 'env'> {
  seconds?: number;
}

export interface NodeExit extends Exit {
  /** Why the project's build failed before the command, if it did. */
  buildFailure?: string;
}

/** A Node, and the packages of a project. */
export interface NodeEnvironment extends Pick<Environment, 'description' | 'workspace'> {
  node: NodeInterpreter;
  /**
   * Returns the real folder of the installed package that a folder of the project (`.` for its root) would load by this
   * name. That path is the same in the sandbox. The project's own packages are not found.
   */
  findPackage(name: string, from: string): string | undefined;
  /**
   * Runs a command in the sandbox, with this Node and the packages' commands in PATH. Before a checkout's first command,
   * the packages are linked into it, and the project is built if its tests need that.
   */
  run(checkout: TreeCheckout, command: NodeCommand): Promise<NodeExit>;
}

export interface NodeEnvironments extends Pick<TestRunner, 'close'> {
  /**
   * Offers environments, cheapest first, each as `tryOut` returns it. What comes next depends on the reasons in the last
   * one's `control`, which should keep Node's own words, such as "Cannot find module".
   */
  environments(
    reference: Reference,
    tryOut: (environment: NodeEnvironment) => Promise<Prepared>,
  ): AsyncIterable<Prepared | Obstacle>;
}
