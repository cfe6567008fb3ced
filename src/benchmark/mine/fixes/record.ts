import { isUtf8 } from 'node:buffer';
import { withoutCredentials } from '../../../dataset/records/project.ts';
import type { Fields } from '../../../dataset/records/record.ts';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { History } from '../../../dataset/upstream/history.ts';
import { MissingObject } from '../../../dataset/upstream/repository.ts';
import type { FixDiff } from '../../audit/fix-diff.ts';
import { moduleFile } from '../../languages/module-file.ts';
import { nameOfFiles } from '../../run/language.ts';
import type { BeforeAndAfter, SourceChange, SourceReader } from '../../run/source-reader.ts';
import type { OwnCode } from '../../verify/own-code.ts';
import { commitUrl } from '../commit-url.ts';
import type { Candidate } from './candidates.ts';
import { fingerprint } from './fingerprint.ts';

/** The part of a fix that its record holds: one function, the whole file, or the diff of several files. */
export interface Excerpt {
  granularity: 'function' | 'file' | 'files';
  /** Empty but for a function. */
  unit: string;
  spec: string;
  specSource: string;
  code: Required<OwnCode> | FixDiff;
}

/** A source file's whole text before and after a fix, and what differs. */
export interface ChangedFile extends BeforeAndAfter<string>, SourceChange {
  path: string;
}

/** What can be said of a candidate without running it. */
export interface FixedCode {
  /** What the record may hold: the one function that changed, if there is one, and then the whole change. */
  excerpts: [Excerpt, ...Excerpt[]];
  fingerprint: string;
  /** Empty if the fix changes several files. */
  module: string;
  unitsChanged: string[];
  files: ChangedFile[];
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
  /** Empty if there is no evidence for one. */
  statement: string;
  isFeature: boolean;
  validatedAt: string;
  validator: string;
}

/**
 * Reads a candidate's source files. Each is parsed only if its changes are asked for. Undefined if no record could be
 * made: the source is not valid UTF-8, and so cannot be stored byte for byte, or neither documentation nor the message
 * leaves any text for a spec.
 */
export async function readChangedFiles(
  history: History,
  reader: SourceReader,
  candidate: Candidate,
): Promise<ChangedFile[] | undefined> {
  const { commit, parent, sourceFiles } = candidate;
  const files: ChangedFile[] = [];
  for (const path of sourceFiles) {
    const [before, after] = await history.readFiles([parent, commit].map(({ id }) => ({ commit: id, path })));
    if (!before || !after) throw new MissingObject(`the contents of ${path}`);
    if (!isUtf8(before) || !isUtf8(after)) return undefined;
    const texts = { before: before.toString(), after: after.toString() };
    const change = memoized(() => reader.compare(texts), String);
    files.push({
      path,
      ...texts,
      get units() {
        return change().units;
      },
      get onlyFunction() {
        return change().onlyFunction;
      },
    });
  }
  return specOf(reader, candidate.message, files) || functionExcerpt(reader, candidate, files) ? files : undefined;
}

/** `files` are from `readChangedFiles`. */
export async function describeFix(
  history: History,
  reader: SourceReader,
  candidate: Candidate,
  files: ChangedFile[],
): Promise<FixedCode> {
  const { commit, parent, sourceFiles } = candidate;
  const onlyFile = files.length === 1 ? files[0] : undefined;
  const spec = specOf(reader, candidate.message, files);
  const whole: Excerpt = {
    granularity: onlyFile ? 'file' : 'files',
    unit: '',
    spec,
    specSource: 'commit_message',
    code: onlyFile ?? { paths: sourceFiles, diff: await history.diff(parent.id, commit.id, sourceFiles) },
  };
  const ofFunction = functionExcerpt(reader, candidate, files);
  return {
    excerpts: ofFunction ? [ofFunction, ...(spec ? [whole] : [])] : [whole],
    fingerprint: fingerprint(files),
    module: onlyFile ? await moduleName(history, reader, candidate, onlyFile.path) : '',
    unitsChanged: files.flatMap(({ units }) => units.map(({ name }) => name)).filter(Boolean),
    files,
  };
}

/** Undefined unless the fix lies in one function, whose documentation gives a spec. */
function functionExcerpt(
  reader: SourceReader,
  candidate: Candidate,
  [file, other]: ChangedFile[],
): Excerpt | undefined {
  const changed = other ? undefined : file?.onlyFunction;
  if (!file || !changed) return undefined;
  const spec = specOf(reader, candidate.cleanDocumentation(changed.documentation), [changed]);
  const code = { ...changed, path: file.path };
  return spec
    ? { granularity: 'function', unit: changed.name, spec, specSource: reader.documentationName, code }
    : undefined;
}

/** Takes the examples out of some prose about this code. Empty if that leaves no text. */
function specOf(reader: SourceReader, prose: string, code: BeforeAndAfter<string>[]): string {
  const spec = reader.withoutExamples(
    prose,
    code.flatMap(({ before, after }) => [before, after]),
  );
  return /[\p{L}\d]/u.test(spec) ? spec : '';
}

export function minedRecord(input: MinedFix): Fields {
  const { project, candidate, fix, excerpt, tests } = input;
  const { commit, parent } = candidate;
  const { code } = excerpt;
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
    ...(input.statement && { problem_statement: input.statement }),
    ...('diff' in code
      ? { source_before: '', source_after: '', paths: code.paths, fix_diff: code.diff }
      : { source_before: code.before, source_after: code.after }),
    test_file: input.testFile,
    fail_to_pass: tests,
    validated_at: input.validatedAt,
    validator: input.validator,
    authored_at: commit.authoredAt,
    language: nameOfFiles(candidate.language, candidate.sourceFiles),
    ...(input.isFeature && { kind: 'feature' }),
  };
}

/** Returns the source file's import path, or its path in the tree if the import path could lead to another file. */
async function moduleName(
  history: History,
  reader: SourceReader,
  { commit, parent }: Candidate,
  sourceFile: string,
): Promise<string> {
  const [files, changed] = await Promise.all([history.files(commit.id), history.changedPaths(parent.id, commit.id)]);
  const name = reader.moduleName(sourceFile, new Set(files));
  // `audit` prefers a file that the commit changed, and a build knows only the record.
  const found = await Promise.all([changed, []].map((preferred) => moduleFile(name, preferred, async () => files)));
  return found.every((path) => path === sourceFile) ? name : sourceFile;
}
