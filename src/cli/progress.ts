import type { OnProgress } from '../dataset/report/progress.ts';
import { counted, printable, withCommas } from '../dataset/text/phrases.ts';
import type { Stream } from './terminal.ts';

const REDRAW_MS = 100;
const LOG_MS = 30_000;
/** What each task is called, and what it counts. */
const TASKS = {
  fetch: ['Fetching licence texts', 'project'],
  audit: ['Auditing', 'project'],
  verify: ['Running tests', 'record'],
  mutate: ['Running mutants', 'record'],
  mine: ['Mining', 'project'],
  tasks: ['Preparing tasks', 'record'],
  grade: ['Grading', 'answer'],
} as const;
const ERASE = '\r\u001B[K';

/**
 * Makes a progress line that redraws itself. It appears only on a terminal, and only after `quietMs` have passed. A
 * notice is always printed, on a line of its own. Grading may take hours, so a log gets a line for it now and then.
 */
export function progressLine(stream: Stream, quietMs = 400): { update: OnProgress; clear(): void } {
  let nextDrawAt = Date.now() + quietMs;
  let nextLogAt = Date.now() + LOG_MS;
  let isShown = false;
  const clear = (): void => {
    if (isShown) stream.write(ERASE);
    isShown = false;
  };
  const update: OnProgress = ({ task, done, total, detail, notice }) => {
    if (notice !== undefined) {
      clear();
      stream.write(`${printable(notice)}\n`);
    } else if (done === total) clear();
    else if (!stream.isTTY && task === 'grade' && Date.now() >= nextLogAt) {
      stream.write(`Graded ${withCommas(done)} of ${counted(total ?? 0, 'answer')}.\n`);
      nextLogAt = Date.now() + LOG_MS;
    } else if (stream.isTTY && Date.now() >= nextDrawAt) {
      const text =
        task === 'read'
          ? `Reading the corpus: ${withCommas(Math.round(done / 1e6))} MB`
          : `${TASKS[task][0]}: ${withCommas(done)} of ${counted(total ?? 0, TASKS[task][1])}`;
      stream.write(`${ERASE}${text}${detail ? `, ${detail}` : ''}`);
      nextDrawAt = Date.now() + REDRAW_MS;
      isShown = true;
    }
  };
  return { update, clear };
}
