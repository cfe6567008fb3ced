/** A progress report from a long task. The last report for a task has `done` equal to `total`. */
export interface Progress {
  task: 'read' | 'fetch' | 'audit' | 'verify';
  done: number;
  /** Bytes to read, projects to fetch from or audit, or records to verify. Unknown while a stream has not ended. */
  total?: number;
  /** Why the task is waiting, as a sentence for the user. A wait may last minutes, so show this even in a log. */
  notice?: string;
}

export type OnProgress = (progress: Progress) => void;
