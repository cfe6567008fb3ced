import { normalizedName, ROLES, type Role } from '../records/record.ts';

export const DEFAULT_CORPUS = 'oracles.jsonl';

/** The column names that fill each role when the config names none. Letter case, spaces, `_` and `-` do not matter. */
export const USUAL_NAMES: Record<Role, string[]> = {
  id: ['id', 'instance_id', 'task_id', 'record_id', 'sample_id', 'example_id', 'problem_id', 'bug_id', 'uid', 'uuid'],
  fingerprint: ['fingerprint'],
  project: ['repo', 'repository', 'project', 'repo_name', 'repository_name', 'project_name', 'repo_full_name'],
  url: ['repo_url', 'repository_url', 'project_url', 'clone_url', 'git_url'],
  ref: [],
  commit: ['commit', 'commit_id', 'commit_sha', 'commit_hash', 'base_commit', 'fix_commit'],
  parent: ['parent', 'parent_commit'],
  license: ['license', 'licence', 'license_id', 'licence_id', 'spdx', 'spdx_id', 'repo_license'],
  licenseFile: ['license_file', 'licence_file', 'license_path', 'licence_path'],
  date: ['date', 'committed_at', 'created_at', 'commit_date', 'commit_time', 'timestamp'],
  authored: ['authored_at'],
  validated: ['validated_at'],
  granularity: ['granularity'],
  language: ['language', 'lang', 'programming_language'],
  spec: ['spec'],
  source: ['source_before'],
  sourceAfter: ['source_after'],
  paths: [],
  subject: ['subject'],
  parentDate: ['parent_at'],
  module: ['module'],
  testFile: ['test_file'],
  tests: ['fail_to_pass'],
  passToPass: ['pass_to_pass'],
  // A column named `patch` does not show whether `commit` is the fix or the state before it. Only a known schema does.
  patch: [],
  testPatch: [],
  // A column named `commits` may be a count, or the commits of a pull request that never reached the repository.
  commits: [],
};

/** The side table's column names that fill each role when the record itself has no column for it. */
export const SIDE_TABLE_NAMES: Partial<Record<Role, string[]>> = {
  url: [...USUAL_NAMES.url, 'url'],
  ref: ['ref', 'tag', 'branch', 'commit'],
  license: USUAL_NAMES.license,
  licenseFile: USUAL_NAMES.licenseFile,
  language: USUAL_NAMES.language,
};

/** The names of a column that holds the OWNER of OWNER/NAME, where the project's column holds only the NAME. */
const OWNER_COLUMN = /^(repo|repository|project|github|gh)?(owner|org|organi[sz]ation)(name|login)?$/;
/** The names of a column of links to pull requests, commits or issues, from which a project's name can be read. */
const PAGE_COLUMN = /^(pr|pull|pullrequest|mergerequest|commit|fixcommit|issue)(url|link)$/;

export const isOwnerColumn = (column: string): boolean => OWNER_COLUMN.test(normalizedName(column));
/** Projects number their bugs separately, so a number in this column is an id only together with its project. */
export const isBugColumn = (column: string): boolean => normalizedName(column).replace('.', '') === 'bugid';
export const isPageColumn = (column: string): boolean => PAGE_COLUMN.test(normalizedName(column));

const ROLE_BY_NAME = new Map(ROLES.flatMap((role) => USUAL_NAMES[role].map((name) => [normalizedName(name), role])));

/** Returns the role for which `column` is one of the usual names, or undefined if there is none. */
export function roleByName(column: string): Role | undefined {
  return ROLE_BY_NAME.get(normalizedName(column));
}
