import type { Config } from '../../dataset/config/config.ts';
import type { Source } from '../../dataset/git/source.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import type { Question } from '../../dataset/report/questions.ts';
import { headline } from '../../dataset/text/phrases.ts';
import type { Renderer } from '../render/renderer.ts';
import type { View } from '../render/template/view.ts';
import { datasetTitle } from '../render/title.ts';
import type { DescribedFile } from './contents/describe-files.ts';

/** The inputs that every export receives. */
export interface ExportFacts {
  config: Config;
  view: View;
  files: DescribedFile[];
  /** The names of the sets that the last build had. */
  previousSets: string[];
  renderer: Renderer;
  source: Source;
  /** The files under `embed`, whose markers have been refilled already. */
  embedded: Map<string, string>;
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

export function titleOf({ view }: ExportFacts): string {
  return datasetTitle(view.dataset.name, view.page.corpus);
}

export function summaryOf({ view }: ExportFacts): string {
  return `${headline(view)}${view.snapshot ? `, as of ${view.snapshot}` : ''}.`;
}
