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

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
