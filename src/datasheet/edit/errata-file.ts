import { stringify } from 'yaml';
import { rewriteYaml, type YamlEdit } from '../../dataset/config/edit-yaml.ts';
import type { Source } from '../../dataset/git/source.ts';
import {
  ERRATA_FILE,
  type Erratum,
  type ErratumChange,
  type NamedRecord,
  readErrata,
} from '../../dataset/storage/formats/errata.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { writeMergeable } from './union-merge.ts';

const HEADER = '# Corrections and known limitations, which DATASHEET.md lists. Only `text` is required.\n';

/** An entry with more records is written as JSON, which is YAML too. `readErrata` then needs no YAML parser for it. */
const MAX_RECORDS_AS_YAML = 100;

/** `errata.yaml`, open for editing. The maintainer's own entries and comments stay as they are. */
export class ErrataFile {
  readonly entries: Erratum[];
  readonly #text: string;
  /** The changes to the entries that the file had. */
  readonly #edits: YamlEdit[] = [];
  /** The lines of the new entries. */
  readonly #added: string[] = [];

  private constructor(text: string, entries: Erratum[]) {
    this.#text = text;
    this.entries = entries;
  }

  static async open(source: Source): Promise<ErrataFile> {
    const { text, entries } = await readErrata(source);
    return new ErrataFile(text, entries);
  }

  add({ text, changes = [], added = [], date = new Date().toISOString().slice(0, 10) }: Erratum): void {
    const entry = {
      date,
      text: text.trim().replace(/\s+/g, ' '),
      ...(changes.length > 0 && { changes }),
      ...(added.length > 0 && { added }),
    };
    const isLong = changes.length + added.length > MAX_RECORDS_AS_YAML;
    const yaml = isLong ? undefined : stringify(entry, { collectionStyle: 'flow', lineWidth: 0 }).trim();
    // An id may have a line break, which only JSON keeps on one line.
    const line = yaml === undefined || yaml.includes('\n') ? JSON.stringify(entry) : yaml;
    this.#added.push(`- ${line}\n`);
  }

  /** Deletes the given changes, which must be objects from `entries`. An entry that loses all its changes goes too. */
  retract(changes: Set<ErratumChange>): void {
    for (const [index, entry] of [...this.entries.entries()].reverse()) {
      const places = (entry.changes ?? []).flatMap((change, place) => (changes.has(change) ? [place] : []));
      if (places.length === 0) continue;
      if (places.length === entry.changes?.length) this.#edits.push({ path: [index] });
      else for (const place of places.reverse()) this.#edits.push({ path: [index, 'changes', place] });
    }
  }

  /** Sets the `before` digest of a change, which must be an object from `entries`. */
  setBefore(change: ErratumChange, digest: string): void {
    for (const [index, { changes = [] }] of this.entries.entries()) {
      if (changes.includes(change))
        this.#edits.push({ path: [index, 'changes', changes.indexOf(change), 'before'], value: digest });
    }
  }

  /** Takes the names of some records out of the entries that the file had. Their changes stay, as hashes. */
  clearIds(shouldClear: (record: NamedRecord) => boolean): void {
    for (const [index, { changes = [], added = [] }] of this.entries.entries()) {
      const paths = [
        ...changes.flatMap(({ id, project }, place) =>
          id !== undefined && shouldClear({ id, project })
            ? ['id', 'project'].map((key) => ['changes', place, key])
            : [],
        ),
        ...added.flatMap((record, place) => (shouldClear(record) ? [['added', place]] : [])).reverse(),
        ...(added.length > 0 && added.every(shouldClear) ? [['added']] : []),
      ];
      for (const path of paths) this.#edits.push({ path: [index, ...path] });
    }
  }

  /** Passes the text of each entry that the file had through `clear`, which takes a name or an address out of it. */
  scrub(clear: (text: string) => string): void {
    for (const [index, { text }] of this.entries.entries())
      if (clear(text) !== text) this.#edits.push({ path: [index, 'text'], value: clear(text) });
  }

  /** Writes the file, or deletes it if no entry is left. */
  async save(edit: Edit): Promise<void> {
    if (this.#added.length + this.#edits.length > 0) await writeMergeable(edit, ERRATA_FILE, this.#newText());
  }

  /** Returns the file's text, or an empty one if no entry is left. */
  #newText(): string {
    const added = this.#added.join('');
    const deletedEntries = this.#edits.filter(({ path }) => path.length === 1).length;
    if (deletedEntries === this.entries.length) {
      const comments = (this.#text.match(/^#.*\n?/gm) ?? []).join('').trim() || HEADER.trim();
      return added && `${comments}\n\n${added}`;
    }
    // Parsing takes seconds if some entries list many records. It is needless if each entry starts a line with a dash.
    const canAppend = this.#text.match(/^- /gm)?.length === this.entries.length && !/^\.\.\./m.test(this.#text);
    if (this.#edits.length === 0 && canAppend) return this.#text.replace(/[^\n]$/, '$&\n') + added;
    return rewriteYaml(this.#text, this.#edits) + added;
  }
}
