import type { Sandbox } from '../sandbox/sandbox.ts';

export interface RunnerSettings {
  /** The time limit for one run of tests, in seconds. */
  timeout: number;
  /** False for `--no-sandbox`. */
  sandbox: boolean;
  /** False if nothing may be installed. Environments that are in the cache are still used. */
  install: boolean;
  /** The interpreters that the user named, by the flag of their language. If it has any, a language uses no other. */
  interpreters: Record<string, string[]>;
  /** The dataset's folder, which the sandbox hides wherever it lies. */
  root?: string;
  /** The user's environment variables, for finding tools and package indexes. The sandbox never sees them. */
  env: Record<string, string | undefined>;
  /** Receives a sentence for the user, such as that a tool is missing. */
  onNotice(notice: string): void;
}

/** What a language's runner is given to work with. */
export interface RunnerContext {
  settings: RunnerSettings;
  sandbox: Sandbox;
  /** A temporary folder. */
  scratch: string;
}
