import type { BuildReport, Report } from '../dataset/report/api.ts';
import { groupBy } from '../dataset/text/order.ts';
import { counted, headline, listed, printable } from '../dataset/text/phrases.ts';

/** Says why a command failed, as in "2 errors and 1 warning". If there are only warnings, adds ", with --strict". */
export function problemCount({ findings }: Pick<Report, 'findings'>): string {
  const counts = [...groupBy(findings, ({ severity }) => severity)].map(([severity, group]) =>
    counted(group.length, severity),
  );
  return `${listed(counts)}${findings.some(({ severity }) => severity === 'error') ? '' : ', with --strict'}`;
}

export function buildSummary(report: BuildReport): string[] {
  if (!report.ok) return [`Nothing was built: ${problemCount(report)}.`];
  const { written, deleted, keptAs, fetched, unanswered, unexplainedFields } = report;
  const lines = [`${headline(report.figures)}.`];
  if (fetched > 0) lines.push(`Fetched the licence texts at ${counted(fetched, 'commit')}.`);
  if (keptAs.length > 0) lines.push(`Kept what was in the way as ${listed(keptAs)}.`);
  if (written.length > 0) lines.push(`Wrote ${byFolder(written)}.`);
  if (deleted.length > 0) lines.push(`Deleted ${deleted.length > 3 ? byFolder(deleted) : listed(deleted)}.`);
  if (written.length + deleted.length === 0) lines.push('Everything is up to date.');

  if (unanswered.length > 0) {
    lines.push('', 'Only you can answer these. Write under each heading in answers.md:');
    lines.push(
      ...[...groupBy(unanswered, ({ section }) => section).values()].flatMap((group) =>
        group.map(({ section, question, file }, index) =>
          file
            ? `  ${section} in ${file}: ${question}`
            : `  ${(index === 0 ? `## ${section}` : '').padEnd(17)} ${question}`,
        ),
      ),
    );
  }
  if (unexplainedFields.length > 0) {
    lines.push('', `Give a meaning to ${listed(unexplainedFields, { limit: 8 })}, under \`fields\` in datasheet.yaml.`);
  }
  return lines.map(printable);
}

/** Lists top-level files by name, and the rest as a count for each folder, as in "3 files in licenses/". */
function byFolder(paths: string[]): string {
  const groups = [...groupBy(paths, (path) => path.replace(/\/.*/s, '/'))];
  const files = groups.filter(([name]) => !name.endsWith('/')).map(([name]) => name);
  const folders = groups
    .filter(([name]) => name.endsWith('/'))
    .map(([name, group]) => `${counted(group.length, 'file')} in ${name}`);
  return listed([...files, ...folders]);
}
