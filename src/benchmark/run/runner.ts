import type { Adapter } from './environment.ts';

export interface Runner {
  adapter: Adapter;
  /** A temporary folder, which lasts as long as the runner. */
  scratch: string;
}
