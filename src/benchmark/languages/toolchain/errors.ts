/** Thrown when an environment cannot be built. The message says why, in words that can follow "because". */
export class EnvironmentError extends Error {}

/** Thrown when the cause is this machine's, such as a full disk, and not the project's. */
export class MachineError extends EnvironmentError {}

/** Thrown when a program that building an environment needs is not installed. The message says how to get it. */
export class MissingTool extends MachineError {}

/** Thrown when something is not in the cache, and the run may install nothing. */
export class NotCached extends EnvironmentError {
  override readonly message = 'nothing suitable is in the cache, and this run installs nothing';
}

/** Thrown when no set of versions meets the requirements. */
export class Unresolvable extends EnvironmentError {}
