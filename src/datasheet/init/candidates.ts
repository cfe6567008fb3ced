import { knownSchema } from '../../dataset/config/known-schemas.ts';
import type { RoleSetting } from '../../dataset/config/schema.ts';
import { isOwnerColumn, isPageColumn, roleByName, USUAL_NAMES } from '../../dataset/config/usual-names.ts';
import { defaultUrl, projectAt, projectKey, repositoryOfPage } from '../../dataset/records/project.ts';
import type { Role } from '../../dataset/records/record.ts';
import { normalizedName } from '../../dataset/records/record.ts';
import { type SampledRecord, valuesByColumn } from './sample.ts';
import { columnWords, holdsCommits, holdsDates, holdsRepositoryUrls, mostly } from './value-kinds.ts';

const FIX_WORD = /\b(fix|fixed|fixer|fixing|patched|after)\b/;
const BEFORE_FIX_WORD = /\b(buggy|broken|vulnerable|introducing|inducing|parent|previous|prev|pre|before|base|old)\b/;
const SECONDARY_WORD = /\b(updated?|modified|collect\w*|crawl\w*|scrap\w*|reproduc\w*|environment|fork|mirror)\b/;
/** A translation's `source_language` or `target_language` is not the record's language. */
const LANGUAGE_WORDS = /^((project|repo|repository|main|primary|programming|code) )+(language|lang)$/;
/** When a role's column holds an object, as in `repository: { name, url }`, these inner fields can supply the role. */
const INNER_NAMES = ['fullname', 'spdxid', 'url', 'htmlurl', 'name', 'sha', 'id'];

const isNamePart = (text: string): boolean => /^[\w.-]+$/.test(text);

/** Finds and ranks the columns that could have each role, from a sample of the records. */
export class RoleCandidates {
  readonly #sample: SampledRecord[];
  readonly #columns: Map<string, string[]>;

  constructor(sample: SampledRecord[]) {
    this.#sample = sample;
    this.#columns = valuesByColumn(sample);
  }

  /** Whether a build would take a column for a role by its name. */
  isUsual(role: Role, column: string): boolean {
    return roleByName(column) === role || knownSchema([...this.#columns.keys()])?.roles[role] === column;
  }

  /**
   * Lists the columns that fit a role by name or by value, the best first. The columns in `alsoFitting` always count.
   */
  forRole(role: Role, alsoFitting: string[] = []): string[] {
    const fitting = [...this.#columns].flatMap(([column, values]) => (this.#fits(role, column, values) ? column : []));
    const names = USUAL_NAMES[role].map(normalizedName);
    const order = (column: string): number => names.indexOf(normalizedName(column)) + 1 || names.length + 1;
    return [...new Set([...fitting, ...alsoFitting])].sort(
      (a, b) => this.#score(role, b) - this.#score(role, a) || order(a) - order(b),
    );
  }

  /** Whether a column with a role's usual name holds objects, as `repository: { name, url }` does. */
  holdsObjects(role: Role): boolean {
    return this.#sample.some(({ objects }) => objects.some((column) => roleByName(column) === role));
  }

  /**
   * Whether some record fills both columns. If none does, they are taken for one column that files name differently.
   */
  areTogether(a: string, b: string): boolean {
    return this.#sample.some(({ values }) => values.has(a) && values.has(b));
  }

  /** Lists the columns in which every record links to a page of a repository, such as a pull request. */
  pageColumns(): string[] {
    return [...this.#columns.keys()].filter((column) => this.#isAlways([column], (link) => !!repositoryOfPage(link)));
  }

  /** Whether a build would read some record's project from a column of links, by that column's name. */
  hasUsualPages(): boolean {
    return [...this.#columns].some(([column, values]) => isPageColumn(column) && values.some(repositoryOfPage));
  }

  /**
   * Says where OWNER/NAME is, if the project's column has only the NAME: in that column and an owner's, or in a URL.
   * With no project's column, one called `name` beside an owner's is taken for it.
   */
  fullName(project: string | undefined, url: string | undefined): RoleSetting | undefined {
    const columns = [...this.#columns.keys()];
    const name = project ?? columns.find((column) => normalizedName(column) === 'name');
    if (name === undefined) return undefined;
    const parent = name.replace(/[^.]*$/, '');
    const owners = columns.filter(
      (column) => column.startsWith(parent) && isOwnerColumn(column.slice(parent.length).replace('.', '')),
    );
    const lastPart = (link: string): string | undefined =>
      projectAt(repositoryOfPage(link) ?? link)
        ?.split('/')
        .at(-1);
    const endsInName = (link: string, value: string): boolean =>
      value !== '' && projectKey(lastPart(link) ?? '') === projectKey(value);
    const link = [url ?? [], this.pageColumns()].flat().find((column) => this.#isAlways([column, name], endsInName));
    if (link !== undefined) return link;
    const owner = owners.find((column) => this.#isAlways([column, name], (...parts) => parts.every(isNamePart)));
    if (owner !== undefined && (project !== undefined || url === undefined)) return { from: [owner, name] };
    // A build would join the two in any record where they look right. That is wrong if the owners are people.
    const isNeedless = (column: string): boolean =>
      this.#isAlways([name], (value) => value.includes('/')) || !this.#isAlways([column], (value) => !/\s/.test(value));
    return owners.some(isNeedless) ? project : undefined;
  }

  /** Whether a test holds for the values of some columns in every sampled record. An empty value is ''. */
  #isAlways(columns: string[], test: (...values: string[]) => boolean): boolean {
    return this.#sample.every(({ values }) => test(...columns.map((column) => values.get(column) ?? '')));
  }

  #fits(role: Role, column: string, values: string[]): boolean {
    if (this.isUsual(role, column)) return true;
    if (roleByName(column) !== undefined) return false;
    if (role === 'commit') return holdsCommits(column, values);
    if (role === 'date') return holdsDates(column, values);
    if (role === 'language' && LANGUAGE_WORDS.test(columnWords(column))) return true;
    if (role === 'url') return holdsRepositoryUrls(values) && this.#agreesWithProject(column);
    const [outer = '', inner = '', deeper] = column.split('.');
    if (roleByName(outer) === role && deeper === undefined && INNER_NAMES.includes(normalizedName(inner)))
      return !/url$/i.test(inner) || (role === 'project' && holdsRepositoryUrls(values));
    // A name such as "bug.id" fits too. A build would miss it, because its matching of names does not ignore dots.
    return roleByName(column.replaceAll('.', '')) === role;
  }

  /**
   * Whether a column's URLs agree with the project column. This rules out URLs of other repositories, such as the
   * dataset's own.
   */
  #agreesWithProject(column: string): boolean {
    const named = [...this.#columns.keys()].find((name) => roleByName(name) === 'project');
    const rows = this.#sample.flatMap(({ values }) => {
      const [project, url] = [values.get(named ?? ''), values.get(column)];
      return project && url ? { project: projectAt(project) ?? project, url: projectAt(url) ?? url } : [];
    });
    const projectOf = new Map(rows.map(({ project, url }) => [url, project]));
    const lastPart = (name: string): string | undefined => projectKey(name).split('/').at(-1);
    return (
      rows.length === 0 ||
      mostly(rows, ({ project, url }) =>
        defaultUrl(project) ? lastPart(project) === lastPart(url) : projectOf.get(url) === project,
      )
    );
  }

  #score(role: Role, column: string): number {
    const [words, values] = [columnWords(column), this.#columns.get(column) ?? []];
    const isCommitOrDate = role === 'commit' || role === 'date';
    const clues: [applies: boolean, points: number][] = [
      [knownSchema([...this.#columns.keys()])?.roles[role] === column, 100],
      [roleByName(column) === role, 4],
      [isCommitOrDate && FIX_WORD.test(words), 2],
      [isCommitOrDate && BEFORE_FIX_WORD.test(words), -3],
      [SECONDARY_WORD.test(words), -3],
      [isCommitOrDate && /\bcommit/.test(words), 1],
      [role === 'date' && /\b(publish|creat)/.test(words), 0.5],
      [role === 'id' && new Set(values).size === values.length, 2],
      [role === 'project' && mostly(values, (value) => defaultUrl(projectAt(value) ?? value) !== undefined), 2],
      [role === 'license' && /\bspdx\b/.test(words), 1],
    ];
    // A column that is mostly empty loses to one that is filled.
    const filled = values.length / Math.max(this.#sample.length, 1);
    return clues.reduce((sum, [applies, points]) => sum + (applies ? points : 0), Math.round(3 * filled));
  }
}
