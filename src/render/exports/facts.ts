import { posix } from 'node:path';
import type { Config } from '../../config/config.ts';
import type { DescribedFile } from '../../dataset/describe-files.ts';
import { headline } from '../../model/phrases.ts';
import type { Question } from '../../model/questions.ts';
import type { Finding } from '../../report/finding.ts';
import type { View } from '../template/view.ts';
import type { Passage } from './passages.ts';

/** The inputs that every export receives. */
export interface ExportFacts {
  config: Config;
  view: View;
  files: DescribedFile[];
  /** The names of the sets that the last build had. */
  previousSets: string[];
  /** The maintainer's answers, by heading. */
  passages(): Promise<Passage[]>;
  /** Reads one of the user's files. If it is listed under `embed`, its markers have already been refilled. */
  userFile(path: string): Promise<string | undefined>;
}

/** What an export writes, by path. */
export interface Export {
  /**
   * Files that the tool generates in full. List their paths in `EXPORTS`, so that they are deleted when the export is
   * switched off.
   */
  files?: Record<string, string>;
  /** The user's files that the export edits in part, each with its complete new text. */
  userFiles?: Record<string, string>;
  /** Questions that the maintainer must answer for the export to be complete. */
  unanswered?: Question[];
  /** Warnings of what the export's loader will not be able to read. */
  findings?: Finding[];
}

/** Returns the dataset's name, or the first corpus file's name if the config gives none. */
export function titleOf({ view }: ExportFacts): string {
  return view.dataset.name ?? posix.basename(view.page.corpus[0] ?? 'dataset').replace(/\..*/, '');
}

export function summaryOf({ view }: ExportFacts): string {
  return `${headline(view)}${view.snapshot ? `, as of ${view.snapshot}` : ''}.`;
}
