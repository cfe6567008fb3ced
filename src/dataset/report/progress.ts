/** A progress report from a long task. The last report for a task has `done` equal to `total`. */
export interface Progress {
  task: 'read' | 'fetch' | 'audit' | 'verify' | 'mutate' | 'mine' | 'tasks' | 'grade';
  done: number;
  /** Bytes to read, projects to fetch from, audit or mine, or records to verify, mutate, hand out or grade. Unknown while a stream has not ended. */
  total?: number;
  /** A few more words on how far the task has come. */
  detail?: string;
  /** Why the task is waiting, as a sentence for the user. A wait may last minutes, so show this even in a log. */
  notice?: string;
}

export type OnProgress = (progress: Progress) => void;
