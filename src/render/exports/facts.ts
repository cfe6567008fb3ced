import { posix } from 'node:path';
import type { Config } from '../../config/config.ts';
import type { StoredFile } from '../../ledger/lock.ts';
import { headline } from '../../model/phrases.ts';
import type { Question } from '../../model/questions.ts';
import type { View } from '../view.ts';
import type { Passage } from './passages.ts';

/** What every export is made from. */
export interface ExportFacts {
  config: Config;
  view: View;
  files: StoredFile[];
  passages: Passage[];
}

export interface Export {
  text: string;
  /** What it has had to leave out. */
  unanswered: Question[];
}

/** Until the maintainer names the dataset, its first file does. */
export function titleOf({ view }: ExportFacts): string {
  return view.dataset.name ?? posix.basename(view.page.corpus[0] ?? 'dataset').replace(/\..*/, '');
}

export function summaryOf({ view }: ExportFacts): string {
  return `${headline(view)}${view.snapshot ? `, as of ${view.snapshot}` : ''}.`;
}
