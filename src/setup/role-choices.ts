import type { RoleSetting, Settings } from '../config/schema.ts';
import type { AmbiguousRoleError } from '../corpus/layout.ts';
import type { Role } from '../model/record.ts';
import { Candidates } from './candidates.ts';
import { projectFromPath } from './file-roles.ts';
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

/** What `init` has chosen for each role, while it tries its choices on the whole corpus. */
export class RoleChoices {
  /** The roles that the config must set, because a build would not find them, or would pick another column. */
  readonly settings: Settings['roles'] = {};
  /** The columns that fit each role and have not failed, the best first. */
  readonly columns = new Map<Role, string[]>();
  /** The columns that seemed to fit, and why they do not. */
  readonly rejected: { role: Role; column: string; reason: string }[] = [];
  readonly #candidates: Candidates;

  constructor(sample: SampledRecord[], corpus: Settings['corpus']) {
    const candidates = new Candidates(sample);
    this.#candidates = candidates;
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
    const fromPath = projectFromPath(corpus);
    if (fromPath && !this.columns.get('project')?.length && !this.columns.get('url')?.length)
      this.settings.project = fromPath;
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
    return candidates.holdsObjects(role) || candidates.forRole(role).some((column) => candidates.isUsual(role, column));
  }
}
