// `datasheet.decisions` tells `mine`, in any clone, what must stay out and what is held out. It holds only
// digests, so it names nothing.

import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { STORED_FILES } from '../../config/stored-files.ts';
import { readLeniently, type Source } from '../../git/source.ts';
import { sha256 } from '../../text/digest.ts';
import { DatasheetError } from '../../text/failure.ts';
import { distinct, groupBy } from '../../text/order.ts';
import { parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const DECISIONS_FILE = STORED_FILES.decisions;
const FORMAT = 1;

const KINDS = [
  // The project has public records, of which `mine` added these. This line has no salt, so the same mining gives the same bytes.
  'mined',
  // The held-out file has these records. This line's digests are made with the secret salt.
  'held-out',
  // These records stay out: an erratum retracted them, or the licence rules refused them.
  'deleted',
  'refused',
  // The whole project stays out, after `withhold --project` or a takedown.
  'withheld',
  'removed',
  // These records may come back, although an erratum says that they were withheld.
  'restored',
] as const;

const digests = z.array(z.string());
const decisionSchema = z.object({
  format: z.literal(FORMAT),
  kind: z.enum(KINDS),
  salt: z.string(),
  /** A takedown's entry under `removed`. The line counts only while the config has that entry. */
  entry: z.string().optional(),
  /** The project's name and its owner's. */
  names: digests,
  /** Commits of the project, by which a fork or a renamed copy is recognised. */
  history: digests,
  /** The keys of the records. */
  records: digests,
  /** The number of held-out records, in a dataset that has no secret salt to make their digests with. */
  count: z.number().optional(),
  /** In a `mined` line: how many errata there were when `mine` last looked for its records. */
  errata: z.number().optional(),
});

export type Decision = z.output<typeof decisionSchema>;
export type DecisionKind = Decision['kind'];
type DigestList = 'names' | 'history' | 'records';

export function saltedDigest(salt: string, text: string): string {
  return addSalt(salt, sha256(text).slice(0, 16));
}

function addSalt(salt: string, digest: string): string {
  return salt === '' ? digest : sha256(`${salt}:${digest}`).slice(0, 16);
}

/** Gives a decision that has no salt this one. */
export function withSalt(decision: Decision, salt: string): Decision {
  if (decision.salt !== '') return decision;
  const salted = (list: DigestList): string[] => decision[list].map((digest) => addSalt(salt, digest));
  return { ...decision, salt, names: salted('names'), history: salted('history'), records: salted('records') };
}

/** Returns a function that finds a decision which has some text in one of its lists. */
export function decisionFinder(decisions: Decision[], list: DigestList): (text: string) => Decision | undefined {
  const bySalt = Array.from(
    groupBy(decisions, ({ salt }) => salt),
    ([salt, group]) => ({ salt, byDigest: new Map(group.flatMap((each) => each[list].map((key) => [key, each]))) }),
  );
  return (text) => bySalt.map(({ salt, byDigest }) => byDigest.get(saltedDigest(salt, text))).find(Boolean);
}

export function isAbout({ salt, names }: Decision, name: string): boolean {
  return names.includes(saltedDigest(salt, name));
}

/** False for a takedown that has been undone, by deleting its entry from `removed`. */
export function isInForce({ salt, entry }: Decision, removed: readonly string[]): boolean {
  return entry === undefined || removed.some((each) => saltedDigest(salt, each) === entry);
}

/** The file's lines, open for editing. */
export class Decisions {
  all: Decision[] = [];
  /** The lines that cannot be read. They are kept as they are, so that they block no takedown. */
  readonly #unread: { text: string; line: number }[] = [];
  readonly #lines = new Map<Decision, number>();
  #salt: string | undefined;

  /** Conflict markers are skipped, so both sides of a merge conflict count. */
  static async read(source: Source): Promise<Decisions> {
    const file = new Decisions();
    for (const [index, text] of (await readLeniently(source, DECISIONS_FILE)).split(/\r?\n/).entries()) {
      if (/^(\s*$|[<=>|]{7})/.test(text)) continue;
      const decision = decisionSchema.safeParse(parseStored(text)).data;
      if (decision) file.#lines.set(decision, index + 1);
      else file.#unread.push({ text, line: index + 1 });
    }
    file.all = [...file.#lines.keys()];
    return file;
  }

  /** The salt for new lines. They share the file's, since every further salt means hashing each commit once more. */
  get salt(): string {
    this.#salt ??=
      this.all.find(({ salt, names }) => salt !== '' && names.length > 0)?.salt ?? randomBytes(8).toString('hex');
    return this.#salt;
  }

  requireReadable(): this {
    const [first] = this.#unread;
    if (!first) return this;
    refuseNewer(DECISIONS_FILE, parseStored(first.text), { format: FORMAT });
    const message = 'This line is damaged, so `mine` cannot tell what must stay out. Restore it from git.';
    throw new DatasheetError('bad-input', message, { file: DECISIONS_FILE, line: first.line });
  }

  lineOf(decision: Decision): number | undefined {
    return this.#lines.get(decision);
  }

  ofKind(...kinds: DecisionKind[]): Decision[] {
    return this.all.filter(({ kind }) => kinds.includes(kind));
  }

  /** Adds a decision, to the line that has the same one for the same project if there is such a line. */
  add({ kind, salt, entry, names, history, records, count }: Omit<Decision, 'format'>): void {
    const isSame = (other: Decision): boolean =>
      other.kind === kind && other.salt === salt && other.entry === entry && String(other.names) === String(names);
    let line = this.all.find(isSame);
    if (!line) {
      line = { format: FORMAT, kind, salt, entry, names, history: [], records: [] };
      this.all.push(line);
    }
    if (count !== undefined) line.count = Math.max(line.count ?? 0, count);
    line.history = distinct([...line.history, ...history]);
    line.records = distinct([...line.records, ...records]);
  }

  format(): string {
    const lines = [...distinct(this.all.map((each) => JSON.stringify(each))), ...this.#unread.map(({ text }) => text)];
    return lines.map((line) => `${line}\n`).join('');
  }
}
