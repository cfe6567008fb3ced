import { posix } from 'node:path';
import type { Config } from '../../config/config.ts';
import { headline } from '../../model/phrases.ts';
import type { Question } from '../../model/questions.ts';
import type { StoredFile } from '../../stored/lock.ts';
import type { View } from '../template/view.ts';
import type { Passage } from './passages.ts';

/** What every export is made from. */
export interface ExportFacts {
  config: Config;
  view: View;
  files: StoredFile[];
  /** The maintainer's answers, by heading. */
  passages(): Promise<Passage[]>;
  /** A file of the user's, with its markers refilled if it is under `embed`. */
  userFile(path: string): Promise<string | undefined>;
}

/** What an export writes, by path. */
export interface Export {
  /** Files that are wholly the tool's. Their paths must be listed in `EXPORTS`, so that they are deleted when they should be. */
  files?: Record<string, string>;
  /** Files of the user's, with the export's part changed. */
  userFiles?: Record<string, string>;
  /** What the export has had to leave out, until the maintainer says it. */
  unanswered?: Question[];
}

/** Until the maintainer names the dataset, its first file does. */
export function titleOf({ view }: ExportFacts): string {
  return view.dataset.name ?? posix.basename(view.page.corpus[0] ?? 'dataset').replace(/\..*/, '');
}

export function summaryOf({ view }: ExportFacts): string {
  return `${headline(view)}${view.snapshot ? `, as of ${view.snapshot}` : ''}.`;
}
