import type { Collector } from '../model/collector.ts';
import type { Duplicates } from '../model/duplicates.ts';
import { listed } from '../model/phrases.ts';
import type { Place } from '../model/position.ts';
import type { Role } from '../model/record.ts';
import type { Source } from '../source/source.ts';

/** The kinds of value that a promise can have in datasheet.yaml, and the type of each. */
export interface SettingTypes {
  switch: boolean;
  /** A role, several, or true for `project`. */
  roles: boolean | Role | readonly Role[];
  path: string | false;
  /** A path → its sha256. */
  digests: Readonly<Record<string, string>>;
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
  /** The line in datasheet.yaml of this promise, or of a key under it. */
  placeOf(...keys: string[]): Place;
  /** Compares the records with earlier commits. Nothing is found where an external corpus is absent. */
  compareWithHistory(): Promise<Violation<'not-append-only' | 'append-only-unchecked'>[]>;
}

/** The ways to check a promise. Each is called only while the promise is on. */
interface Checks<Setting, Code extends string> {
  /** Makes a collector that looks at each record. Other threads call this too, so it may depend only on the setting. */
  checkRecords(setting: Setting): Collector<unknown, Violation<Code>[]>;
  /** Is called for the corpus and for each set, with the duplicates that the figures have found there. */
  checkDuplicates(duplicates: Duplicates): Violation<Code>[];
  /** Checks something other than today's records, such as a file. */
  checkDataset(setting: Setting, dataset: DatasetAccess): Promise<Violation<Code>[]>;
}

type AtLeastOne<All> = Partial<All> & { [Key in keyof All]: Pick<All, Key> }[keyof All];

/** Everything about one promise but the sentence that the datasheet prints, which is its block in templates/default. */
export type PromiseDefinition<Kind extends keyof SettingTypes = keyof SettingTypes, Code extends string = string> = {
  setting: Kind;
  isOnByDefault?: boolean;
  /** A sentence for the config's JSON Schema, which editors show. */
  description: string;
  /** The codes of its findings, each with its severity. */
  codes: Record<Code, 'error' | 'warning'>;
  /** With this, `init` tries the promise on a corpus and writes it into the config, with `comment` beside it. */
  offer?: { value: SettingTypes[Kind]; comment: string };
  /** Says what a corpus lacks for the promise to mean anything. A promise that could never fail must not be printed. */
  whatIsMissing?(setting: SettingTypes[Kind], corpus: CorpusOutline): string | undefined;
  /** What its block reads as `page.promises.NAME`. By default, whether the promise is on and kept. */
  forTemplate?(setting: SettingTypes[Kind], outcome: { isKept: boolean; unchecked: number }): unknown;
} & AtLeastOne<Checks<SettingTypes[Kind], NoInfer<Code>>>;

/** Checks that a promise's parts agree in their types. */
export function definePromise<Kind extends keyof SettingTypes, Code extends string>(
  definition: PromiseDefinition<Kind, Code>,
): PromiseDefinition<Kind, Code> {
  return definition;
}

/** For `whatIsMissing`: some record must have one of these roles. */
export function missingRole(corpus: CorpusOutline, ...anyOf: Role[]): string | undefined {
  if (anyOf.some(corpus.hasRole)) return undefined;
  return `a ${listed(anyOf, { joiner: 'or' })}, and no record has one. Set \`roles.${anyOf[0]}\``;
}
