import type { Adapter } from './adapter.ts';

export interface Runner {
  adapter: Adapter;
  /** A temporary folder, which lasts as long as the runner. */
  scratch: string;
}
