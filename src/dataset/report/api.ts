import type { Change, Figures } from '../records/figures.ts';
import type { Finding } from './finding.ts';
import type { OnProgress } from './progress.ts';
import type { Question } from './questions.ts';

export interface FiguresOptions {
  /** The dataset's folder. By default, the current one. */
  cwd?: string;
  /** Set to false to neither read nor write the cache. The result is the same. */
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
  /** A token to send to github.com alone. The command takes it from GH_TOKEN or GITHUB_TOKEN. */
  githubToken?: string;
  /** Overwrite outputs that the tool did not write. Each old file is kept beside the new one, as NAME.orig. */
  force?: boolean;
}

export interface CheckOptions extends CommonOptions {
  /** Read everything from git's index. */
  staged?: boolean;
  /** Set in CI, where HEAD itself is being tested. The default `base` is then `target`, or else HEAD's parents. */
  ci?: { target?: string };
}

export interface Report {
  /** False if the command would exit 1. */
  ok: boolean;
  findings: Finding[];
  /** The figures that differ from the lock's. */
  changes: Change[];
  figures: Figures;
}

export interface BuildReport extends Report {
  written: string[];
  deleted: string[];
  /** The paths at which `force` kept the files that it replaced. */
  keptAs: string[];
  /** How many commits were read from upstream. */
  fetched: number;
  /** The questions that the maintainer has not answered yet. */
  unanswered: Question[];
  /** The fields that have no meaning in the field table yet. */
  unexplainedFields: string[];
}
