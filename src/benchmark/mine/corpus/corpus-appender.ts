import { appendFileSync, constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { coveringEntry } from '../../../dataset/config/removed.ts';
import { storageOf } from '../../../dataset/corpus/open.ts';
import { roleReader } from '../../../dataset/corpus/roles.ts';
import { type Dataset, openDataset } from '../../../dataset/open.ts';
import type { Fields } from '../../../dataset/records/record.ts';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { Decisions } from '../../../dataset/storage/formats/decisions.ts';
import type { Edit } from '../../../dataset/storage/write/edit.ts';
import { readRange, sizeOf } from '../../../dataset/storage/write/file-version.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import {
  type EditOptions,
  editDecisions,
  KEY_ROLES,
  keyReader,
  keysOf,
  runEdit,
} from '../../../datasheet/for-benchmark.ts';
import type { Sides } from '../held-out/sides.ts';
import { heldOutFile } from '../held-out/split.ts';
import type { Project } from '../project-list.ts';
import { noteDeletedRecords } from './deleted-records.ts';
import { exclusionsOf, recordExcluder, whyExcluded } from './exclusions.ts';
import { addKnownRecord, type KnownRecords, readKnownRecords, recordsVersion } from './known-records.ts';

export interface NewRecord {
  record: Fields;
  project: Project;
}

export type Appended = 'kept' | 'duplicate' | 'excluded';

/** A miner may run for days, so it waits this long for another command rather than give up. */
export const MAX_WAIT_MS = 3_600_000;

/** Returns the corpus file that gets new records: the last one that is plain JSON Lines. */
export function fileToAppendTo({ files, config }: Dataset): string {
  const { path } =
    files.findLast((file) => {
      const { kind, compression } = storageOf(file.path);
      return !compression && (kind === 'jsonl' || kind === 'ndjson' || kind === 'jsonlines');
    }) ?? {};
  if (path !== undefined) return path;
  const message = '`mine` appends to an uncompressed JSON Lines file, and the corpus has none. Add one to `corpus`.';
  throw new DatasheetError('bad-config', message, config.placeOf('corpus'));
}

/** Adds records to a dataset. It holds the dataset's lock only while it writes, so other commands can run between. */
export class CorpusAppender {
  readonly #options: EditOptions;
  #known: KnownRecords | undefined;
  /** The state of the files that `#known` describes. */
  #version = '';

  constructor(options: EditOptions) {
    this.#options = { ...options, maxWaitMs: MAX_WAIT_MS };
  }

  /** Returns what is known of a dataset's records, reading them again only if another program has changed them. */
  async known(dataset: Dataset): Promise<KnownRecords> {
    const version = await recordsVersion(dataset);
    if (!this.#known || version !== this.#version) this.#known = await readKnownRecords(dataset);
    this.#version = version;
    return this.#known;
  }

  /** Says what becomes of each record, and counts the kept ones as known from now on. */
  async admit(dataset: Dataset, decisions: Decisions, sides: Sides, records: NewRecord[]): Promise<Appended[]> {
    const { config } = dataset;
    const known = await this.known(dataset);
    const withRoles = roleReader(config, undefined, KEY_ROLES);
    const exclusions = exclusionsOf(decisions, config, known.inCorpus, sides.secret);
    const isExcluded = recordExcluder(exclusions);
    // A takedown or a withholding may have come while the project was being mined.
    const isRefused = memoized(
      (project: Project) => whyExcluded(exclusions, project, [sides.rootOf(project) ?? '']),
      ({ name }) => name,
    );
    return records.map(({ record, project }) => {
      const entry = withRoles(record, { file: fileToAppendTo(dataset), line: 1 });
      const misread = (['id', 'project', 'commit'] as const).find((role) => entry.role[role] === undefined);
      if (misread) {
        const message = `With this setting, a mined record would have no ${misread}. Remove it, or mine into a dataset of its own.`;
        throw new DatasheetError('bad-config', message, config.placeOf('roles', misread));
      }
      const identity = keysOf(entry);
      if (coveringEntry(config.removed, identity) || isRefused(project) || isExcluded(identity.keys)) return 'excluded';
      if (identity.keys.some((key) => known.keys.has(key))) return 'duplicate';
      addKnownRecord(known, identity, sides.isHeldOut(project) ? 'held-out' : 'corpus');
      return 'kept';
    });
  }

  /** Appends the records that are new, all or none, and says what became of each. */
  append(sides: Sides, records: NewRecord[]): Promise<Appended[]> {
    return this.edit(async (decisions, dataset, edit) => {
      const errata = await noteDeletedRecords(decisions, dataset, await this.known(dataset));
      const results = await this.admit(dataset, decisions, sides, records);
      const kept = records.filter((_, index) => results[index] === 'kept');
      const heldOut = kept.filter(({ project }) => sides.isHeldOut(project));
      const published = kept.filter(({ project }) => !sides.isHeldOut(project));
      if (heldOut.length > 0) appendLines(edit, dataset.root, heldOutFile(dataset.config).file, heldOut);
      appendLines(edit, dataset.root, fileToAppendTo(dataset), published);
      const readKeys = keyReader(dataset.config);
      const added = published.map(({ record }) => readKeys(record, { file: fileToAppendTo(dataset), line: 1 }));
      sides.note(decisions, await this.known(dataset), added);
      for (const line of decisions.ofKind('mined')) line.errata = errata || undefined;
      return results;
    });
  }

  /** Runs a job that may change the decisions and the records, as one edit. */
  edit<Result>(job: (decisions: Decisions, dataset: Dataset, edit: Edit) => Promise<Result>): Promise<Result> {
    return runEdit(this.#options, ['mine', String(process.pid)], async (edit) => {
      const dataset = await openDataset(this.#options);
      const result = await editDecisions(edit, (decisions) => job(decisions.requireReadable(), dataset, edit));
      await edit.commit();
      this.#version = await recordsVersion(dataset);
      return result;
    });
  }
}

/** Appends to a copy of the file, so that a kill cannot leave half a line. */
function appendLines(edit: Edit, root: string, file: string, records: NewRecord[]): void {
  if (records.length === 0) return;
  const path = resolve(root, file);
  const draft = edit.draft();
  edit.watch(file);
  mkdirSync(dirname(path), { recursive: true });
  if (existsSync(path)) copyFileSync(path, draft, constants.COPYFILE_FICLONE);
  else writeFileSync(draft, '');
  const size = sizeOf(draft) ?? 0;
  const lacksLineEnd = size > 0 && readRange(draft, size - 1, size).toString() !== '\n';
  const lines = records.map(({ record }) => `${JSON.stringify(record)}\n`);
  appendFileSync(draft, [lacksLineEnd ? '\n' : '', ...lines].join(''));
  edit.place(draft, file);
}
