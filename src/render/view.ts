import { CONFIG_FILE, type Config } from '../config/config.ts';
import type { Coverage } from '../figures/coverage.ts';
import { SIZE_ORDER } from '../figures/evidence.ts';
import { toRows } from '../figures/rows.ts';
import { ERRATA_FILE, type Errata, recordsChanged } from '../ledger/errata.ts';
import type { Claim } from '../licenses/claims.ts';
import type { Credit } from '../licenses/credits.ts';
import { spdxSpelling } from '../licenses/spdx.ts';
import { NOASSERTION } from '../model/citation.ts';
import { increment } from '../model/collector.ts';
import type { Figures, Row } from '../model/figures.ts';
import type { Code, Finding } from '../model/finding.ts';
import { sortedBy } from '../model/order.ts';
import type { CHARTS } from '../model/plan.ts';
import { ROLES, type Role } from '../model/record.ts';
import { disjointRoles } from '../promises/disjoint-splits.ts';
import { describeFields, type FieldEntry } from './field-table.ts';
import { recordsInRows } from './row-table.ts';
import { Prose } from './templates.ts';

const DATASET_KEYS = ['name', 'creator', 'contact', 'url', 'version', 'license', 'snapshot'] as const;

/** What templates see. Every name is always there, so that a missing value can be told from a misspelt one. */
export interface View extends Figures {
  dataset: Record<(typeof DATASET_KEYS)[number], string | null>;
  claims: Record<string, Prose>;
  /** What the built-in blocks need beyond the figures. */
  page: {
    corpus: string[];
    /** `columns` is empty for a role that is taken from the file's path. */
    roles: Record<Role, { records: number; columns: string[] } | null>;
    fields: FieldEntry[];
    /** Whether some record names more than one language. */
    hasLanguageLists: boolean;
    maxFiles: number;
    /** The caveats' rows, in order of size and of year. */
    sizes: Row[];
    auditedYears: Row[];
    sets: { value: string; records: number; subset: boolean }[];
    credits: Credit[];
    /** The rows of `byLicense`, apart for the records that name their licence and for those that do not. */
    licenses: { claimed: Row[]; identified: Row[] };
    allow: string[] | null;
    /** The licence folder, if there is one. */
    texts: string | null;
    hasStandardTexts: boolean;
    promises: Promises;
    labels: { source: string | null; review: string | null };
    errata: { date: string | null; text: Prose; records: number | null }[];
    outputs: Config['outputs'];
    /** Filled in once they are drawn. */
    charts: Record<keyof typeof CHARTS, { path: string; alt: string } | null>;
  };
  /** The arguments of a block: `{{> licenses digits=2 bare=true}}`. */
  digits: null;
  bare: null;
}

/** The promises that are on and kept. The held-out file's path is not among what a template can print. */
interface Promises extends Record<'unique' | 'appendOnly' | 'noAuthorMetadata' | 'noDoctests', boolean> {
  disjointSplits: Role[];
  heldOut: { unchecked: number } | null;
  frozen: { value: string; sha256: string }[];
}

export interface Facts {
  config: Config;
  figures: Figures;
  coverage: Coverage;
  corpus: string[];
  claims: Claim[];
  credits: Credit[];
  allow: string[] | null;
  texts: string | null;
  errata: Errata['entries'];
  /** How many records have not been compared with the held-out set. */
  unchecked?: number;
  broken: Finding[];
}

export function makeView(facts: Facts): View {
  const { config, figures, coverage, corpus, credits, texts, errata } = facts;
  const allow = facts.broken.some(({ code, severity }) => code.startsWith('license-') && severity === 'error')
    ? null
    : facts.allow;
  const role = (name: Role): View['page']['roles'][Role] => {
    const found = coverage.roles.get(name);
    return found ? { ...found, columns: found.columns.filter((column) => column !== '$file') } : null;
  };
  const claims = Object.entries(config.claims).map(([name, { text }]) => [
    name,
    new Prose(text, { ...config.placeOf('claims', name, 'text'), file: CONFIG_FILE }, true),
  ]);
  const languages = figures.byLanguage ?? [];
  const withLanguage = coverage.roles.get('language')?.records ?? 0;
  const hasLanguageLists = languages.reduce((sum, { records }) => sum + records, 0) > withLanguage;
  for (const row of languages) recordsInRows.set(row, withLanguage);
  const parts = [figures.splits ?? {}, figures.sets, figures.releases].flatMap((group) => Object.values(group));
  for (const row of hasLanguageLists ? parts.flatMap((part) => part.byLanguage ?? []) : [])
    recordsInRows.set(row, null);
  return {
    ...figures,
    dataset: Object.fromEntries(DATASET_KEYS.map((key) => [key, config.dataset[key] ?? null])) as View['dataset'],
    claims: Object.fromEntries(claims),
    page: {
      ...{ corpus, credits, allow, texts },
      licenses: { claimed: licenseRows(facts, 'license'), identified: licenseRows(facts, 'identified') },
      roles: Object.fromEntries(ROLES.map((name) => [name, role(name)])) as View['page']['roles'],
      fields: describeFields(figures.fields, config, coverage),
      hasLanguageLists,
      sets: Object.entries(figures.sets).map(([value, { records }]) => ({
        value,
        records,
        subset: config.sets[value]?.subset ?? false,
      })),
      maxFiles: config.audit.maxFiles,
      sizes:
        figures.caveats?.bySize.toSorted((a, b) => SIZE_ORDER.indexOf(a.value) - SIZE_ORDER.indexOf(b.value)) ?? [],
      auditedYears: sortedBy(figures.caveats?.byYear ?? [], ({ value }) => value),
      hasStandardTexts: credits.some((credit) => credit.texts.some(({ isStandard }) => isStandard)),
      promises: keptPromises(facts),
      labels: { source: config.labels.source ?? null, review: config.labels.review ?? null },
      // By date, and then the known limitations, which have none.
      errata: sortedBy(errata, ({ date = 'undated' }) => date).map(({ date, text, line, records, changes }) => ({
        date: date ?? null,
        text: new Prose(text, { file: ERRATA_FILE, line }, false),
        records: recordsChanged(changes ?? []) || (records ?? null),
      })),
      outputs: config.outputs,
      charts: { years: null, licenses: null, concentration: null },
    },
    digits: null,
    bare: null,
  };
}

function licenseRows({ claims, figures }: Facts, origin: 'license' | 'identified'): Row[] {
  const counts = new Map<string, number>();
  for (const { [origin]: license, records, isOutside } of claims)
    if (license !== undefined && license !== NOASSERTION && !isOutside)
      increment(counts, spdxSpelling(license), records);
  return toRows(counts, figures.records);
}

/** A takedown writes the datasheet while other findings stand, and must not print a promise that they break. */
function keptPromises({ config, unchecked = 0, broken }: Facts): Promises {
  const { promises } = config;
  const holds = (code: Code): boolean => broken.every((finding) => finding.code !== code);
  return {
    unique: promises.unique && holds('duplicate'),
    // Whether this one holds depends on the commit that it is compared with, and the bytes must not.
    appendOnly: promises.appendOnly,
    noAuthorMetadata: promises.noAuthorMetadata && holds('author-metadata'),
    noDoctests: promises.noDoctests && holds('doctest-in-spec'),
    disjointSplits: holds('split-overlap') ? disjointRoles(config) : [],
    heldOut: promises.heldOut && holds('held-out-overlap') ? { unchecked } : null,
    frozen: holds('frozen-changed')
      ? Object.entries(promises.frozen).map(([value, digest]) => ({ value, sha256: digest.toLowerCase() }))
      : [],
  };
}
