import { appendFileSync, constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { storageOf } from '../corpus/open.ts';
import { roleReader } from '../corpus/roles.ts';
import { type Dataset, openDataset } from '../dataset/open.ts';
import { type EditOptions, runEdit } from '../edit/run-edit.ts';
import { coveringEntry } from '../licenses/removed.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Fields } from '../model/record.ts';
import type { Edit } from '../writer/edit.ts';
import { readRange, sizeOf } from '../writer/version.ts';
import { KEY_ROLES, type KnownRecords, keysOf, readKnownRecords, recordsVersion } from './known-records.ts';

export interface NewRecord {
  record: Fields;
  isHeldOut: boolean;
}

export type Appended = 'kept' | 'duplicate' | 'removed';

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
  async admit(dataset: Dataset, records: NewRecord[]): Promise<Appended[]> {
    const { keys } = await this.known(dataset);
    const withRoles = roleReader(dataset.config, undefined, KEY_ROLES);
    return records.map(({ record }) => {
      const entry = withRoles(record, { file: fileToAppendTo(dataset), line: 1 });
      const misread = (['id', 'project', 'commit'] as const).find((role) => entry.role[role] === undefined);
      if (misread) {
        const message = `With this setting, a mined record would have no ${misread}. Remove it, or mine into a dataset of its own.`;
        throw new DatasheetError('bad-config', message, dataset.config.placeOf('roles', misread));
      }
      // A takedown may have come while the project was being mined.
      if (coveringEntry(dataset.config.removed, entry.role)) return 'removed';
      if (keysOf(entry).some((key) => keys.has(key))) return 'duplicate';
      for (const key of keysOf(entry)) keys.add(key);
      return 'kept';
    });
  }

  /** Appends the records that are new, all or none, and says what became of each. */
  append(records: NewRecord[]): Promise<Appended[]> {
    return runEdit(this.#options, ['mine', String(process.pid)], async (edit) => {
      const dataset = await openDataset(this.#options);
      const results = await this.admit(dataset, records);
      const kept = records.filter((_, index) => results[index] === 'kept');
      const heldOut = kept.filter(({ isHeldOut }) => isHeldOut);
      const { heldOut: privateFile } = dataset.config.promises;
      if (heldOut.length > 0 && !privateFile)
        throw new DatasheetError('bad-config', '`promises.heldOut` was unset during mining. Set it again, and rerun.');
      if (privateFile) appendLines(edit, dataset.root, privateFile, heldOut);
      appendLines(
        edit,
        dataset.root,
        fileToAppendTo(dataset),
        kept.filter(({ isHeldOut }) => !isHeldOut),
      );
      await edit.commit();
      this.#version = await recordsVersion(dataset);
      return results;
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
  appendFileSync(draft, [lacksLineEnd ? '\n' : '', ...lines].join(''), { flush: true });
  edit.place(draft, file);
}
