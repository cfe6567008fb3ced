/** A step in long work. The last call for a task has `done` equal to `total`. */
export interface Progress {
  task: 'read' | 'fetch';
  done: number;
  /** Bytes to read, or projects to fetch from. Unknown while a stream has not ended. */
  total?: number;
}

export type OnProgress = (progress: Progress) => void;
