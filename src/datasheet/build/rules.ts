// What findings mean for a command. No stage of a build knows which of these rules it runs under.

import type { Failures } from '../../dataset/failures.ts';
import { type Finding, isPassing } from '../../dataset/report/finding.ts';

export interface BuildRule {
  /** The list to give the dataset, if its stages are to go on after a failure. */
  failures?: Failures;
  /** Whether the outputs are planned and written despite errors. They then state nothing that a finding disproves. */
  writesDespiteErrors: boolean;
  /** Decides whether the command passes, and gives the findings their final severities. */
  judge(findings: Finding[]): Promise<{ ok: boolean; findings: Finding[] }>;
}

export function ordinaryRule(strict?: boolean): BuildRule {
  return { writesDespiteErrors: false, judge: async (findings) => ({ ok: isPassing(findings, strict), findings }) };
}

/** A takedown is never blocked. Every finding is a warning, except those that show it to be unfinished or to leak. */
export function takedownRule(pickErrors: (findings: Finding[]) => Finding[] | Promise<Finding[]>): BuildRule {
  return {
    failures: [],
    writesDespiteErrors: true,
    async judge(all) {
      const errors = new Set(await pickErrors(all));
      const findings = all.map((each): Finding => (errors.has(each) ? each : { ...each, severity: 'warning' }));
      return { ok: isPassing(findings), findings };
    },
  };
}
