import type { Role } from '../records/record.ts';

/** A well-known record format, such as SWE-bench's, whose roles and field meanings need no config. */
interface KnownSchema {
  name: string;
  /** A record that has all of these fields is of this schema. */
  signature: string[];
  roles: Partial<Record<Role, string>>;
  /** What each field means, in the order in which the datasheet's field table lists them. */
  meanings: Record<string, string>;
  /** The fields that share a row of that table, if the corpus has all of them. The key lists them, as in the config. */
  groups: Record<string, string>;
}

const GOLDSET: KnownSchema = {
  name: 'Goldset',
  signature: ['id', 'fingerprint', 'repo', 'commit', 'committed_at'],
  roles: {
    id: 'id',
    project: 'repo',
    url: 'repo_url',
    license: 'license',
    commit: 'commit',
    parent: 'parent',
    date: 'committed_at',
    spec: 'spec',
    source: 'source_before',
  },
  meanings: {
    id: "The record's identifier",
    fingerprint: 'A digest of the change, by which a second copy of it is recognised',
    repo: 'The project that the record comes from',
    repo_url: "The address of the project's repository",
    license: "The project's licence at `commit`",
    license_file: 'The file in the project that holds its licence',
    commit: 'The commit that made the fix',
    parent: 'The commit before the fix, which still has the defect',
    commit_url: 'A link to the fix',
    committed_at: 'When the fix was committed',
    parent_at: "When the fix's parent was committed",
    subject: "The subject of the fix's commit",
    module: 'The import path of the changed code',
    unit: 'The function under test, where one was singled out',
    units_changed: 'All the units that the fix changed',
    granularity: 'Whether the record holds one function or a whole file',
    spec_source: 'Where the spec was taken from',
    spec: 'What the code is meant to do',
    source_before: 'The code with the defect',
    source_after: 'The code once fixed',
    test_file: 'The file that holds the tests',
    fail_to_pass: 'The pytest node ids that fail before the fix and pass after it',
    validated_at: 'When the record was validated',
    validator: 'What validated the record',
  },
  groups: {
    'id, fingerprint': "The record's identifier, and a digest of the change by which a second copy is recognised",
    'repo, repo_url, license, license_file':
      "The project, its repository's address, its licence at `commit`, and the file that holds the licence",
    'commit, parent, commit_url':
      'The commit that made the fix, its parent with the defect still in it, and a link to the fix',
    'committed_at, parent_at': 'When the fix and its parent were committed',
    'module, unit, units_changed':
      "The changed code's import path, the function under test if one was singled out, and all the changed units",
    'granularity, spec_source': 'Whether the record holds one function or a whole file, and where its spec is from',
    'source_before, source_after': 'The code with the defect, and once fixed',
    'test_file, fail_to_pass': "The tests' file, and the pytest node ids that fail before the fix and pass after it",
    'validated_at, validator': 'When the record was validated, and by what',
  },
};

/** What `mine --tickets` writes. Its records may share a corpus with Goldset's, so `minedMeanings` words their fields. */
const TICKETS: KnownSchema = {
  ...GOLDSET,
  signature: [...GOLDSET.signature, 'ticket', 'commits', 'paths', 'matched_by'],
  roles: { ...GOLDSET.roles, commits: 'commits', paths: 'paths' },
};

/** What `mine` writes for a fix across several files. Its `fix_diff` is no `patch`, since `commit` is still the fix. */
const SEVERAL_FILES: KnownSchema = {
  ...GOLDSET,
  signature: [...GOLDSET.signature, 'paths', 'fix_diff'],
  roles: { ...GOLDSET.roles, paths: 'paths' },
};

const SWE_BENCH: KnownSchema = {
  name: 'SWE-bench',
  signature: ['instance_id', 'repo', 'base_commit'],
  roles: {
    id: 'instance_id',
    project: 'repo',
    commit: 'base_commit',
    date: 'created_at',
    spec: 'problem_statement',
    patch: 'patch',
    testPatch: 'test_patch',
    passToPass: 'PASS_TO_PASS',
  },
  meanings: {
    instance_id: "The task's identifier",
    repo: 'The project that the task comes from',
    base_commit: 'The commit that the task starts from',
    created_at: 'When the pull request that solved the task was opened',
    problem_statement: "The issue's title and text",
    hints_text: "Comments on the issue from before the solution's first commit",
    patch: "The pull request's change, without its tests",
    test_patch: "The pull request's change to the tests",
    FAIL_TO_PASS: 'The tests that the change turns from failing to passing',
    PASS_TO_PASS: 'The tests that pass both before and after the change',
    version: 'The version of the project to install',
    environment_setup_commit: 'The commit from which the environment is set up',
  },
  groups: {
    'repo, base_commit': 'The project, and the commit that the task starts from',
    'problem_statement, hints_text':
      "The issue's title and text, and the comments on it from before the solution's first commit",
    'patch, test_patch': "The pull request's change without its tests, and its change to the tests",
    'FAIL_TO_PASS, PASS_TO_PASS': 'The tests that pass only after the change, and those that pass before it too',
    'version, environment_setup_commit':
      'The version of the project to install, and the commit from which its environment is set up',
  },
};

export function knownSchema(fields: readonly string[]): KnownSchema | undefined {
  return [TICKETS, SEVERAL_FILES, GOLDSET, SWE_BENCH].find(({ signature }) =>
    signature.every((name) => fields.includes(name)),
  );
}
