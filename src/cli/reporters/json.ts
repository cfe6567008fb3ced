import type { CommandResult } from '../result.ts';
import type { Terminal } from '../terminal.ts';

export function reportJson({ findings = [], changes = [], json, details }: CommandResult, { stdout }: Terminal): void {
  const plain = findings.map(({ code, severity, message, file, line }) => ({ code, severity, message, file, line }));
  const value = json ?? { findings: plain, changes, ...details };
  stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
