import type { Change, Figures } from '../model/figures.ts';
import type { OnProgress } from '../model/progress.ts';
import type { Question } from '../model/questions.ts';
import type { Finding } from './finding.ts';

export interface FiguresOptions {
  /** The dataset's folder. By default, the current one. */
  cwd?: string;
  /** False neither reads nor writes the cache. The result is the same. */
  cache?: boolean;
  onProgress?: OnProgress;
}

export interface CommonOptions extends FiguresOptions {
  /** Read projects from DIR/OWNER/NAME or DIR/OWNER/NAME.git in place of the network. */
  mirror?: string;
  /** Never use the network. `check` never does. */
  offline?: boolean;
  /** Make warnings fail. */
  strict?: boolean;
  /** The commit or branch that `appendOnly` is checked against. By default, HEAD. */
  base?: string;
}

export interface BuildOptions extends CommonOptions {
  /** Take over outputs that the tool did not write. Each is kept beside the new one, as NAME.orig. */
  force?: boolean;
}

export interface CheckOptions extends CommonOptions {
  /** Read everything from git's index. */
  staged?: boolean;
  /** HEAD is itself what is being tested, so the default base is `target`, else HEAD's parents. */
  ci?: { target?: string };
}

export interface Report {
  /** False where the command would exit 1. */
  ok: boolean;
  findings: Finding[];
  /** The figures that differ from the lock's. */
  changes: Change[];
  figures: Figures;
}

export interface BuildReport extends Report {
  written: string[];
  deleted: string[];
  /** Where `force` kept the files that were in the way. */
  keptAs: string[];
  /** How many commits were read from upstream. */
  fetched: number;
  /** What only the maintainer can tell: sections without an answer, and fields without a meaning. */
  unanswered: Question[];
  unexplainedFields: string[];
}
