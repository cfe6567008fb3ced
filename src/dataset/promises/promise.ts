import type { Source } from '../git/source.ts';
import type { Collector } from '../records/collector.ts';
import type { Duplicates } from '../records/duplicates.ts';
import type { Role } from '../records/record.ts';
import { listed } from '../text/phrases.ts';
import type { Place } from '../text/position.ts';

/** The kinds of value that a promise can have in datasheet.yaml, and the type of each. */
export interface SettingTypes {
  switch: boolean;
  /** One role, a list of roles, or `true`, which means `project`. */
  roles: boolean | Role | readonly Role[];
  path: string | false;
  /** The sha256 of each file, by its path. */
  digests: Readonly<Record<string, string>>;
}

/** What a finding's code stands for. */
export interface FindingKind {
  severity: 'error' | 'warning';
  /** A sentence for the reference. */
  meaning: string;
}

/** One way in which a promise is broken. It becomes a finding. */
export interface Violation<Code extends string = string> {
  code: Code;
  /** What is wrong, and the command or edit that fixes it. */
  message: string;
  place: Place;
}

/** What a promise can know of the corpus before it is checked. */
export interface CorpusOutline {
  hasRole(role: Role): boolean;
  splits: number;
}

/** What a check may look at, apart from the records. */
export interface DatasetAccess {
  source: Source;
  /** The miner's settings. */
  mine: { projects?: string | readonly string[]; heldOut: number };
  /** Whether the held-out file has a project, given as `mine.projects` gives it. */
  isHeldOut(project: string): boolean;
  /** Finds the line in datasheet.yaml of this promise, or of a key under it. */
  placeOf(...keys: string[]): Place;
  /** Compares the records and the errata with those of earlier commits. */
  compareWithHistory(): Promise<Violation<'not-append-only' | 'append-only-unchecked'>[]>;
}

/** The ways to check a promise. Each is called only while the promise is on. */
interface Checks<Setting, Code extends string> {
  /**
   * Makes a collector that checks each record. It runs over the corpus, and then over each set. Worker threads call
   * this too, so it may depend only on the setting.
   */
  checkRecords(setting: Setting): Collector<unknown, Violation<Code>[]>;
  /**
   * Checks the duplicates that were found while computing the figures. It is called once for the corpus together
   * with the sets that have their own records, and once for each subset.
   */
  checkDuplicates(duplicates: Duplicates): Violation<Code>[];
  /** Checks something other than the current records, such as a file or the history. */
  checkDataset(setting: Setting, dataset: DatasetAccess): Promise<Violation<Code>[]>;
}

export interface Offer<Kind extends keyof SettingTypes = keyof SettingTypes> {
  value: SettingTypes[Kind];
  comment: string;
}

type AtLeastOne<All> = Partial<All> & { [Key in keyof All]: Pick<All, Key> }[keyof All];

/**
 * Defines a promise. Only the sentence that the datasheet prints for it is elsewhere, as a block in templates/default.
 */
export type PromiseDefinition<Kind extends keyof SettingTypes = keyof SettingTypes, Code extends string = string> = {
  setting: Kind;
  isOnByDefault?: boolean;
  /** A sentence for the reference and for the config's JSON Schema, which editors show. */
  description: string;
  /** The findings that the promise can report, by their codes. */
  findings: Record<Code, FindingKind>;
  /**
   * If set, `init` tries the promise with this `value` on the corpus, and writes it into the config with `comment`
   * beside it. Of several offers, it takes the first for which the corpus lacks nothing.
   */
  offer?: Offer<Kind> | Offer<Kind>[];
  /**
   * Says what the corpus lacks for the check to mean anything, if anything. A promise that cannot fail must not be
   * printed.
   */
  whatIsMissing?(setting: SettingTypes[Kind], corpus: CorpusOutline): string | undefined;
  /** Gives the value that templates read as `page.promises.NAME`. The default is whether the promise is on and kept. */
  forTemplate?(setting: SettingTypes[Kind], outcome: { isKept: boolean; unchecked: number; compared: number }): unknown;
} & AtLeastOne<Checks<SettingTypes[Kind], NoInfer<Code>>>;

/**
 * Returns the definition unchanged. It exists so that TypeScript checks the setting and the codes against the checks.
 */
export function definePromise<Kind extends keyof SettingTypes, Code extends string>(
  definition: PromiseDefinition<Kind, Code>,
): PromiseDefinition<Kind, Code> {
  return definition;
}

/**
 * A helper for `whatIsMissing`. Returns undefined if some record has one of these roles, and otherwise says what to
 * set.
 */
export function missingRole(corpus: CorpusOutline, ...anyOf: Role[]): string | undefined {
  if (anyOf.some(corpus.hasRole)) return undefined;
  const article = /^[aeio]/.test(anyOf[0] ?? '') ? 'an' : 'a';
  return `${article} ${listed(anyOf, { joiner: 'or' })}, and no record has one. Set \`roles.${anyOf[0]}\``;
}
