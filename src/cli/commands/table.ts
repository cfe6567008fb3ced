import { auditCommand } from './audit.ts';
import { buildCommand } from './build.ts';
import { checkCommand } from './check.ts';
import { diffCommand } from './diff.ts';
import { erratumCommand } from './erratum.ts';
import { explainCommand } from './explain.ts';
import { figuresCommand } from './figures.ts';
import { gradeCommand } from './grade.ts';
import { hookCommand } from './hook.ts';
import { initCommand } from './init.ts';
import { mineCommand } from './mine.ts';
import { mutateCommand } from './mutate.ts';
import { redactCommand } from './redact.ts';
import { releaseCommand } from './release.ts';
import { removeCommand } from './remove.ts';
import { scoreCommand } from './score.ts';
import { tasksCommand } from './tasks.ts';
import { verifyCommand } from './verify.ts';
import { withholdCommand } from './withhold.ts';

/** Every command. `--help` lists the commands of each group in this order. */
export const COMMANDS = [
  initCommand,
  buildCommand,
  checkCommand,
  hookCommand,
  figuresCommand,
  explainCommand,
  scoreCommand,
  diffCommand,
  withholdCommand,
  removeCommand,
  redactCommand,
  erratumCommand,
  auditCommand,
  verifyCommand,
  mutateCommand,
  mineCommand,
  tasksCommand,
  gradeCommand,
  releaseCommand,
];
