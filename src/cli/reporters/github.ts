import { appendFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { CommandResult } from '../result.ts';
import { type Stream, type Terminal, writeLines } from '../terminal.ts';

/** Prints findings as workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function reportGithub({ findings = [] }: CommandResult, { cwd, env }: Terminal, stream: Stream): void {
  const fromWorkspace = (file: string): string =>
    relative(env.GITHUB_WORKSPACE ?? cwd, resolve(cwd, file)).replaceAll(sep, '/');
  const lines = findings.map(({ severity, code, message, file, line, diff = [] }) => {
    const properties = Object.entries({ file: file && fromWorkspace(file), line, title: code })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
    const body = [message, ...diff.map(({ sign, text }) => `${sign} ${text}`)].join('\n');
    return `::${severity} ${properties.join(',')}::${escaped(body, /[%\r\n]/g)}`;
  });
  writeLines(stream, lines);
}

/** Appends the figures that changed to the summary page of the job. */
export async function reportJobSummary({ changes = [] }: CommandResult, { env }: Terminal): Promise<void> {
  if (!env.GITHUB_STEP_SUMMARY || changes.length === 0) return;
  const { movedFigures } = await import('../../datasheet/query/release-notes.ts');
  appendFileSync(env.GITHUB_STEP_SUMMARY, `${movedFigures(changes)}\n`);
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
