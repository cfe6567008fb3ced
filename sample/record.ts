import { createHash } from 'node:crypto';
import { type Repair, testFileOf } from './history.ts';
import type { Fix, Project } from './projects.ts';
import { changedFunctions, docstringOf, functionsOf } from './python.ts';
import type { WrittenCommit } from './repository.ts';

const HOST = 'https://git.example.com';
// Fixed rather than read from the clock, so that a rebuild gives the same bytes.
const VALIDATED_AT = '2026-12-25T12:00:00+00:00';

interface Excerpt {
  unit: string;
  units_changed: string[];
  granularity: Fix['granularity'];
  spec_source: 'docstring' | 'commit_message';
  spec: string;
  source_before: string;
  source_after: string;
}

export interface SampleRecord extends Excerpt {
  id: string;
  fingerprint: string;
  repo: string;
  repo_url: string;
  license: string;
  license_file: string;
  commit: string;
  parent: string;
  commit_url: string;
  committed_at: string;
  parent_at: string;
  subject: string;
  module: string;
  test_file: string;
  fail_to_pass: string[];
  validated_at: string;
  validator: string;
}

export function recordOf(project: Project, repair: Repair, commit: WrittenCommit, parent: WrittenCommit): SampleRecord {
  const excerpt = excerptOf(repair);
  const testFile = testFileOf(project);
  const digest = createHash('sha256').update(`${excerpt.source_before}\0${excerpt.source_after}`).digest('hex');
  return {
    id: `${project.repo.replace('/', '__')}-${commit.id.slice(0, 8)}`,
    fingerprint: digest.slice(0, 16),
    repo: project.repo,
    repo_url: `${HOST}/${project.repo}`,
    license: project.license,
    license_file: project.license_file,
    commit: commit.id,
    parent: parent.id,
    commit_url: `${HOST}/${project.repo}/commit/${commit.id}`,
    committed_at: commit.at,
    parent_at: parent.at,
    subject: commit.subject,
    module: project.module,
    ...excerpt,
    test_file: testFile,
    fail_to_pass: [...functionsOf(repair.fix.test).keys()].map((name) => `${testFile}::${name}`),
    validated_at: VALIDATED_AT,
    validator: 'pytest',
  };
}

function excerptOf({ fix, before, after }: Repair): Excerpt {
  const changed = changedFunctions(before, after);
  const scope = { unit: '', units_changed: changed, granularity: fix.granularity };
  if (fix.granularity === 'file') {
    return { ...scope, spec_source: 'commit_message', spec: fix.subject, source_before: before, source_after: after };
  }
  const [unit = ''] = changed;
  const broken = functionsOf(before).get(unit);
  const fixed = functionsOf(after).get(unit);
  const spec = fixed && docstringOf(fixed);
  if (changed.length !== 1 || !broken || !fixed || !spec) {
    throw new Error(`"${fix.subject}" must change exactly one existing function with a one-line docstring`);
  }
  return { ...scope, unit, spec_source: 'docstring', spec, source_before: broken, source_after: fixed };
}
