/** A progress report from a long task. The last report for a task has `done` equal to `total`. */
export interface Progress {
  task: 'read' | 'fetch' | 'audit' | 'verify';
  done: number;
  /** Bytes to read, projects to fetch from or audit, or records to verify. Unknown while a stream has not ended. */
  total?: number;
}

export type OnProgress = (progress: Progress) => void;
