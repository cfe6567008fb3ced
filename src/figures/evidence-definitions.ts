import type { Config } from '../config/config.ts';
import { type Caveat, isFlagged } from '../model/evidence.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { Definition } from './definitions.ts';
import { caveatOf, sizeLabel } from './evidence.ts';

export function defineCaveats(config: Config, [part = 'audited', row, inner]: string[]): Definition {
  if (part === 'unaudited')
    return {
      text: 'The records that `audit` has not looked at as they are now.',
      covers: (entry) => !caveatOf(config, entry),
    };
  const among = (value: string): boolean => row === undefined || value === row;
  const parts: Record<string, [string, (caveat: Caveat, entry: Entry) => boolean]> = {
    flagged: [' with any flag but `shipped`', isFlagged],
    clean: [' with no flag but `shipped`', (caveat) => !isFlagged(caveat)],
    byFlag: [', by flag', ({ flags }) => flags.some(among)],
    bySize: [
      ', by how many files their commit changed',
      ({ filesChanged }) => filesChanged !== null && among(sizeLabel(filesChanged)),
    ],
    byYear: [
      ', by year',
      (caveat, { role }) => among(role.date?.slice(0, 4) ?? 'Undated') && (inner !== 'flagged' || isFlagged(caveat)),
    ],
    byUpstream: [
      ', by the upstream commit that was looked at',
      ({ project, upstream }) => among(`${project} at ${upstream}`),
    ],
  };
  const [which, test] = parts[part] ?? ['', () => true];
  return {
    text: `The records that \`audit\` has looked at as they are now${which}.`,
    covers(entry) {
      const caveat = caveatOf(config, entry);
      return caveat !== undefined && test(caveat, entry);
    },
  };
}

export function defineVerdicts({ evidence }: Config, [part]: string[]): Definition {
  const wanted = { passed: 'PASS', failed: 'FAIL', skipped: 'SKIP' }[part ?? ''];
  return {
    text: `The records for which \`verify --record\` has kept ${wanted ?? 'a verdict'}, as they are now.`,
    covers({ fields }) {
      const verdict = evidence?.verdicts?.get(valueDigest(fields))?.verdict;
      return verdict !== undefined && verdict === (wanted ?? verdict);
    },
  };
}
