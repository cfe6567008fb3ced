import type { Unaudited } from '../../benchmark/audit/audit-project.ts';
import { FLAGS, isFlagged } from '../../dataset/records/evidence.ts';
import { counted, withCommas } from '../../dataset/text/phrases.ts';
import { defineCommand } from '../command.ts';
import { editResult } from '../edit-result.ts';

const MAX_LISTED = 10;

export const auditCommand = defineCommand({
  name: 'audit',
  group: 'evidence',
  isForBenchmarks: true,
  description: 'compare each record with its repository, and write caveats.jsonl',
  examples: ['datasheet audit', 'datasheet audit --mirror ../clones'],
  access: 'locks-itself',
  async run(options) {
    const { caveats, unaudited, loneModules, rebuilt } = await (await import('../../benchmark/audit/audit.ts')).audit(
      options,
    );
    const audited = caveats.length;
    const flagged = caveats.filter(isFlagged).length;
    const counts = FLAGS.map((flag) => [flag, caveats.filter(({ flags }) => flags.includes(flag)).length] as const);
    const done = [
      loneModules > 0 && audited + unaudited.length === 0
        ? 'There is nothing to audit.'
        : `Audited ${counted(audited, 'record')} into caveats.jsonl: ${withCommas(flagged)} flagged, ${withCommas(audited - flagged)} clean.`,
      ...counts.flatMap(([flag, count]) => (count > 0 ? `  ${flag.padEnd(18)} ${withCommas(count)}` : [])),
      ...unauditedLines(unaudited),
      ...loneModuleLines(loneModules),
    ];
    return editResult(done, rebuilt, {
      audited,
      flagged,
      clean: audited - flagged,
      unaudited: unaudited.map(({ id, project, reason }) => ({ id, project, reason })),
    });
  },
});

function loneModuleLines(count: number): string[] {
  if (count === 0) return [];
  const subject = counted(count, 'record is a module on its own', 'records are modules on their own');
  return [`${subject}, with no repository to compare. \`datasheet verify\` runs the tests of such records.`];
}

function unauditedLines(records: Unaudited[]): string[] {
  if (records.length === 0) return [];
  const rest = records.length - MAX_LISTED;
  return [
    `${counted(records.length, 'record')} could not be audited. Run this again with a complete clone.`,
    ...records.slice(0, MAX_LISTED).map(({ id, project, reason }) => `  ${id ?? '(no id)'} (${project}): ${reason}`),
    ...(rest > 0 ? [`  and ${withCommas(rest)} more, which \`--json\` lists`] : []),
  ];
}
