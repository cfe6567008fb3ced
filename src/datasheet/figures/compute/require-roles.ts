import { UnusableRoleError } from '../../../dataset/corpus/unusable-role.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { PartFigures } from '../../../dataset/records/figures.ts';
import { ROLES, type Value } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { didYouMean, listed, quoted } from '../../../dataset/text/phrases.ts';
import { type Coverage, countLoneModules } from '../coverage.ts';
import { recordsOf } from '../rows.ts';
import { restoreRows } from '../storage.ts';

/**
 * Throws if a role in the config names a field that no record has, if the project or licence role has vanished since
 * the last build, or if a record lacks a project that it needs.
 */
export function requireRoles({ config, lock, files }: Dataset, coverage: Coverage, { fields }: PartFigures): void {
  const { roles, firstWithoutProject } = coverage;
  const [row = {}] = config.projectRows?.values() ?? [];
  const names = [...fields.map(({ value }) => value), ...Object.keys(row).map((column) => `project.${column}`)];
  for (const role of ROLES) {
    const setting = config.roles[role];
    if (!setting || roles.has(role)) continue;
    const from = typeof setting === 'string' ? [setting] : [setting.from].flat();
    const absent = from.find((name) => name !== '$file' && !names.includes(name));
    if (absent === undefined) continue;
    const hint = didYouMean(absent, names) || ` The fields are ${listed(names, { limit: 30 })}.`;
    throw new DatasheetError(
      'bad-config',
      `No record has ${quoted(absent)}, which \`roles.${role}\` names.${hint}`,
      config.placeOf('roles', role),
    );
  }

  const canIdentify = config.licenses.texts && roles.has('project') && (roles.has('commit') || roles.has('ref'));
  // Catch a corpus overwritten by, say, an error page: it may parse as records, and building from it
  // would delete every credit and licence text.
  for (const [role, figure] of [
    ['project', 'byProject'],
    ['license', 'byLicense'],
  ] as const) {
    if (!lock?.figures[figure] || roles.has(role) || config.roles[role] === false) continue;
    if (role === 'license' && (canIdentify || lock.figures.identified)) continue;
    // A takedown may leave only the modules on their own that the corpus already had.
    const total = Number(lock.figures.records);
    const hadLoneModules = role === 'project' && recordsOf(restoreRows(lock.figures.byProject as Value, total)) < total;
    if (hadLoneModules && countLoneModules(coverage) > 0) continue;
    const message = `The last build had a ${role} for its records, and now none has one, as after a failed export. Restore the corpus; or set \`roles.${role}\` to the new column, or to false.`;
    throw new DatasheetError('bad-input', message, { file: files[0]?.path });
  }

  const columns = roles.get('project')?.columns;
  if (!columns && config.projects) {
    throw new DatasheetError(
      'bad-config',
      'No record names a project to look up in the side table. Set `roles.project`.',
      config.placeOf('projects'),
    );
  }
  if (columns && firstWithoutProject) {
    const where = columns.length > 0 ? ` in ${listed(columns.map(quoted), { joiner: 'or' })}` : '';
    const message = `This record names no project${where}, so it cannot be credited. Fill that in, or delete it if it is no record. If the records are not from projects, set \`roles.project\` to false.`;
    throw new UnusableRoleError('project', message, firstWithoutProject);
  }
}
