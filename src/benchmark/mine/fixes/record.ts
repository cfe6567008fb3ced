import { isUtf8 } from 'node:buffer';
import { withoutCredentials } from '../../../dataset/records/project.ts';
import type { Fields } from '../../../dataset/records/record.ts';
import type { History } from '../../../dataset/upstream/history.ts';
import { MissingObject } from '../../../dataset/upstream/repository.ts';
import { moduleFile } from '../../languages/module-file.ts';
import type { SourceReader } from '../../run/source-reader.ts';
import { commitUrl } from '../commit-url.ts';
import type { Candidate } from './candidates.ts';
import { fingerprint } from './fingerprint.ts';

/** The part of a fix that its record holds: one function, or the whole file. */
export interface Excerpt {
  granularity: 'function' | 'file';
  /** Empty for a whole file. */
  unit: string;
  spec: string;
  specSource: string;
  sourceBefore: string;
  sourceAfter: string;
}

/** What can be said of a candidate without running it. */
export interface FixedCode {
  /** What the record may hold: the one function that changed, if there is one, and then the whole file. */
  excerpts: [Excerpt, ...Excerpt[]];
  fingerprint: string;
  module: string;
  unitsChanged: string[];
  fileBefore: string;
  fileAfter: string;
}

export interface MinedFix {
  project: string;
  url: string;
  license: string;
  licenseFile: string;
  candidate: Candidate;
  fix: FixedCode;
  excerpt: Excerpt;
  /** The ids of the tests that the commit turns from failing to passing. */
  tests: string[];
  /** The file of the first of them. */
  testFile: string;
  isFeature: boolean;
  validatedAt: string;
  validator: string;
}

/**
 * Undefined if the source is not valid UTF-8, and so cannot be stored byte for byte, or if neither documentation nor
 * the message leaves any text for a spec.
 */
export async function describeFix(
  history: History,
  reader: SourceReader,
  candidate: Candidate,
): Promise<FixedCode | undefined> {
  const { commit, parent, sourceFile } = candidate;
  const [before, after] = await Promise.all([parent, commit].map(({ id }) => history.file(id, sourceFile)));
  if (!before || !after) throw new MissingObject(`the contents of ${sourceFile}`);
  if (!isUtf8(before) || !isUtf8(after)) return undefined;
  const file = { before: before.toString(), after: after.toString() };
  const { units, onlyFunction } = reader.compare(file);

  const excerpt = (unit: string, prose: string, source: typeof file): Excerpt | undefined => {
    const spec = reader.withoutExamples(prose, [source.before, source.after]);
    if (!/[\p{L}\d]/u.test(spec)) return undefined;
    return {
      granularity: unit ? 'function' : 'file',
      unit,
      spec,
      specSource: unit ? reader.documentationName : 'commit_message',
      sourceBefore: source.before,
      sourceAfter: source.after,
    };
  };
  const [smallest, ...others] = [
    onlyFunction && excerpt(onlyFunction.name, candidate.cleanDocumentation(onlyFunction.documentation), onlyFunction),
    excerpt('', candidate.message, file),
  ].filter((each) => each !== undefined);
  if (!smallest) return undefined;
  return {
    excerpts: [smallest, ...others],
    fingerprint: fingerprint(units, file),
    module: await moduleName(history, reader, candidate),
    unitsChanged: units.map(({ name }) => name).filter(Boolean),
    fileBefore: file.before,
    fileAfter: file.after,
  };
}

export function minedRecord(input: MinedFix): Fields {
  const { project, candidate, fix, excerpt, tests } = input;
  const { commit, parent } = candidate;
  const url = withoutCredentials(input.url);
  return {
    id: `${project.replaceAll('/', '__')}-${commit.id.slice(0, 8)}`,
    fingerprint: fix.fingerprint,
    repo: project,
    repo_url: url,
    license: input.license,
    license_file: input.licenseFile,
    commit: commit.id,
    parent: parent.id,
    commit_url: commitUrl(url, commit.id),
    committed_at: commit.committedAt,
    parent_at: parent.committedAt,
    subject: candidate.subject,
    module: fix.module,
    unit: excerpt.unit,
    units_changed: fix.unitsChanged,
    granularity: excerpt.granularity,
    spec_source: excerpt.specSource,
    spec: excerpt.spec,
    source_before: excerpt.sourceBefore,
    source_after: excerpt.sourceAfter,
    test_file: input.testFile,
    fail_to_pass: tests,
    validated_at: input.validatedAt,
    validator: input.validator,
    ...(input.isFeature && { kind: 'feature' }),
  };
}

/** Returns the source file's import path, or its path in the tree if the import path could lead to another file. */
async function moduleName(
  history: History,
  reader: SourceReader,
  { commit, parent, sourceFile }: Candidate,
): Promise<string> {
  const [files, changed] = await Promise.all([history.files(commit.id), history.changedPaths(parent.id, commit.id)]);
  const name = reader.moduleName(sourceFile, new Set(files));
  // `audit` prefers a file that the commit changed, and a build knows only the record.
  const found = await Promise.all([changed, []].map((preferred) => moduleFile(name, preferred, async () => files)));
  return found.every((path) => path === sourceFile) ? name : sourceFile;
}
