import type { RoleSetting, Settings } from '../../dataset/config/schema.ts';
import { isBugColumn } from '../../dataset/config/usual-names.ts';
import type { AmbiguousRoleError } from '../../dataset/corpus/layout.ts';
import type { Figures } from '../../dataset/records/figures.ts';
import type { Role } from '../../dataset/records/record.ts';
import { asNumber } from '../../dataset/text/numbers.ts';
import { RoleCandidates } from './candidates.ts';
import { idsRestart, projectFromPath } from './derived-roles.ts';
import type { SampledRecord } from './sample.ts';

/** The roles that decide the headline figures. `init` looks for these, and a build finds the rest by name. */
export const MAIN_ROLES: readonly Role[] = [
  'id',
  'fingerprint',
  'project',
  'url',
  'commit',
  'license',
  'date',
  'language',
  'spec',
];

/** A share of repeated ids that is too large to be an accident. */
const MANY_DUPLICATES = 0.1;

/** What `init` has chosen for each role, while it tries its choices on the whole corpus. */
export class RoleChoices {
  /** The roles that the config must set, because a build would not find them, or would pick another column. */
  readonly settings: Settings['roles'] = {};
  /** The columns that fit each role and have not failed, the best first. */
  readonly columns = new Map<Role, string[]>();
  /** The columns that seemed to fit, and why they do not. */
  readonly rejected: { role: Role; column: string; reason: string }[] = [];
  readonly #candidates: RoleCandidates;
  readonly #sample: SampledRecord[];

  constructor(sample: SampledRecord[], corpus: Settings['corpus']) {
    const candidates = new RoleCandidates(sample);
    this.#candidates = candidates;
    this.#sample = sample;
    for (const role of MAIN_ROLES) {
      const columns = candidates.forRole(role);
      const [best] = columns;
      const usual = columns.filter((column) => candidates.isUsual(role, column));
      // A column with a usual name needs no setting. A build looks for it in each record, so files may name it
      // differently.
      const isFound = best !== undefined && usual.includes(best) && !candidates.holdsObjects(role);
      this.columns.set(
        role,
        columns.filter((column) => column === best || !isFound || candidates.areTogether(best, column)),
      );
      if (!isFound && best !== undefined) this.settings[role] = best;
      else if (!isFound && candidates.holdsObjects(role))
        this.settings[role] = role === 'project' ? (candidates.forRole('url')[0] ?? false) : false;
    }
    const [id, otherId] = candidates.forRole('id');
    if (id !== undefined && otherId === undefined && isBugColumn(id)) this.settings.id = id;
    const project = this.#projectSetting(corpus);
    if (project !== undefined) this.settings.project = project;
  }

  /** Looks for each project's OWNER/NAME, where no one column is named for the project and holds that. */
  #projectSetting(corpus: Settings['corpus']): RoleSetting | undefined {
    const candidates = this.#candidates;
    const [named] = this.columns.get('project') ?? [];
    const [url] = this.columns.get('url') ?? [];
    const fullName = candidates.fullName(named, url);
    if (fullName !== undefined || named !== undefined || url !== undefined) return fullName;
    const pages = candidates.pageColumns();
    this.columns.set('project', pages);
    return pages[0] ?? projectFromPath(corpus) ?? (candidates.hasUsualPages() ? false : undefined);
  }

  /** For a corpus with duplicates: the id joined to its file or its project, if each of those numbers its own records. */
  scopedId(roles: Map<Role, string[]>, { records, duplicates }: Figures): RoleSetting | undefined {
    const [id, otherId] = roles.get('id') ?? [];
    if (id === undefined || otherId !== undefined) return undefined;
    if (idsRestart(this.#sample, id, ['$file'])) return { from: ['$file', id] };
    const { project: setting } = this.settings;
    const columns = [roles.get('project'), roles.get('url')].find((each) => each?.length === 1);
    const project = setting && typeof setting === 'object' ? [setting.from].flat() : columns;
    // The numbers of bugs need not start at 1, and the sample may have only the first project.
    const isNumber = this.#sample.every(({ values }) => Number.isInteger(asNumber(values.get(id) ?? 0)));
    const isPerProject = isNumber && (isBugColumn(id) || (duplicates ?? 0) >= MANY_DUPLICATES * records);
    return project && (isPerProject || idsRestart(this.#sample, id, project)) ? { from: [...project, id] } : undefined;
  }

  /** Chooses between columns that each have a usual name for a role. */
  resolveAmbiguity({ role, columns }: AmbiguousRoleError): void {
    const isRejected = (column: string): boolean =>
      this.rejected.some((each) => each.role === role && each.column === column);
    const ranked = this.#candidates.forRole(role, columns).filter((column) => !isRejected(column));
    this.columns.set(role, ranked);
    this.settings[role] = ranked[0] ?? false;
  }

  /**
   * Drops the column chosen for a role, because some record's value is unusable, and takes the next best. Returns false
   * if `init` chose no column, or if the column has a usual name and there is no other.
   */
  reject(role: Role, reason: string): boolean {
    const column: RoleSetting | undefined = this.settings[role];
    // Where no column names the project, its name comes from the URL.
    if (column === undefined && role === 'project' && !this.columns.get(role)?.length)
      return this.reject('url', reason);
    if (typeof column !== 'string') return false;
    const rest = (this.columns.get(role) ?? []).filter((other) => other !== column);
    const isUsual = this.#candidates.isUsual(role, column);
    if (isUsual && rest.length === 0) return false;
    this.rejected.push({ role, column, reason });
    this.columns.set(role, rest);
    if (rest[0] !== undefined) this.settings[role] = rest[0];
    else if (this.#wouldBuildFind(role)) this.settings[role] = false;
    else delete this.settings[role];
    return true;
  }

  /** Whether a build would find a column for a role by its name, unless the config turns the role off. */
  #wouldBuildFind(role: Role): boolean {
    const candidates = this.#candidates;
    if (role === 'project' && candidates.hasUsualPages()) return true;
    return candidates.holdsObjects(role) || candidates.forRole(role).some((column) => candidates.isUsual(role, column));
  }
}
