import { CONFIG_FILE, type Config } from '../../../dataset/config/config.ts';
import { knownSchema } from '../../../dataset/config/known-schemas.ts';
import type { CHARTS } from '../../../dataset/config/output-files.ts';
import { coveringEntry } from '../../../dataset/config/removed.ts';
import type { PromiseName } from '../../../dataset/promises/table.ts';
import { ALL_PROMISES, isKept, isOn } from '../../../dataset/promises/table.ts';
import { isLicense } from '../../../dataset/records/citation.ts';
import { increment } from '../../../dataset/records/collector.ts';
import type { Figures, Overlap, Portion, Row } from '../../../dataset/records/figures.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import { ROLES, type Role } from '../../../dataset/records/record.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import { countChangedRecords, ERRATA_FILE, type Errata } from '../../../dataset/storage/formats/errata.ts';
import { type ChangedIds, idsOfErratum } from '../../../dataset/storage/formats/errata-ids.ts';
import type { Release } from '../../../dataset/storage/formats/releases.ts';
import { sortedBy } from '../../../dataset/text/order.ts';
import { SIZE_ORDER } from '../../figures/built-in/caveats.ts';
import { sideTableEmails } from '../../figures/built-in/emails.ts';
import { type Coverage, countLoneModules } from '../../figures/coverage.ts';
import { portion, recordsOf, toRows } from '../../figures/rows.ts';
import type { LicenseClaim } from '../../licenses/claims.ts';
import type { Credit } from '../../licenses/credits.ts';
import { type LicenseOrigins, licenseOrigins } from '../../licenses/origins.ts';
import type { ReviewedClaim } from '../../licenses/review.ts';
import { spdxSpelling } from '../../licenses/spdx.ts';
import { bibtexEntry } from '../bibtex.ts';
import { codeBlock, type Markup } from '../markdown/slots.ts';
import { datasetTitle } from '../title.ts';
import { type Breakdown, breakdowns } from './breakdowns.ts';
import { citedAuthors, type DatasetValues, datasetValues } from './dataset-values.ts';
import { type FieldGroups, groupFields } from './fields/groups.ts';
import { describeFields, type FieldEntry } from './fields/meanings.ts';
import { hasOtherLanguages } from './fields/mined.ts';
import { Prose } from './load.ts';
import { type ReleaseRow, releaseRows } from './release-rows.ts';
import { type SelectionRow, selectionRows } from './selection.ts';
import { forTables } from './table/distinct-records.ts';

/**
 * The data that templates see. Every key is always present (null if it has no value), so that a misspelt name can be
 * detected.
 */
export interface View extends Figures {
  dataset: DatasetValues;
  claims: Record<string, Prose>;
  /** What the built-in blocks need beyond the figures. */
  page: {
    corpus: string[];
    /** `columns` is empty for a role that is taken from the file's path. */
    roles: Record<Role, { records: number; columns: string[] } | null>;
    fields: FieldEntry[];
    fieldGroups: FieldGroups;
    /** The settings with which the mined records say that they were selected. */
    selection: SelectionRow[];
    /** How many records are modules on their own, and so come from no project. */
    loneModules: number;
    /** Whether any record has a `problem_statement`. */
    hasStatements: boolean;
    /** While DATASHEET.md is rendered, this lacks the tables that the maintainer's templates print. */
    breakdowns: Breakdown[];
    /** Whether `summary` has given the corpus's size already. True only while the built-in datasheet template runs. */
    hasSummary: boolean;
    /** The name of the well-known schema that the records have, such as "SWE-bench". */
    schema: string | null;
    /** Whether some record names more than one language. */
    hasLanguageLists: boolean;
    /** Whether some record names a language other than Python, of which Goldset's words are not true. */
    hasOtherLanguages: boolean;
    /** Whether the config has a side table under `projects`. */
    hasSideTable: boolean;
    /** How many of its rows have an email address. */
    sideTableEmails: number;
    /** Whether a set or the side table has an email address. */
    hasOtherEmails: boolean;
    /** The records that have no date, if some have one and some do not. */
    undated: Portion | null;
    maxFiles: number;
    /** The rows of `caveats.bySize` in order of size, and of `caveats.byYear` in order of year. */
    sizes: Row[];
    auditedYears: Row[];
    /** `emails` counts the set's records that have an email address. */
    sets: { value: string; records: number; subset: boolean; emails: number }[];
    /** The sets whose projects are not credited, and whose licences are not reviewed in full. */
    unreviewedSets: string[];
    credits: Credit[];
    /** The rows of `byLicense`, split into licences that the records name and licences identified from the texts. */
    licenses: { claimed: Row[]; identified: Row[] } & LicenseOrigins;
    allow: string[] | null;
    /** The licence folder, if there is one. */
    texts: string | null;
    hasStandardTexts: boolean;
    hasShortenedCredits: boolean;
    /** Each promise's value for templates. For most promises it is a boolean: true if the promise is on and is kept. */
    promises: Record<PromiseName, unknown>;
    labels: { source: string | null; review: string | null };
    errata: ({ date: string | null; text: Prose; records: number | null } & ChangedIds)[];
    /** `dataset.version`, unless it names a release whose records are not today's. */
    version: string | null;
    /** The day of the release whose records these are, or else the snapshot. */
    published: string | null;
    releases: ReleaseRow[];
    /** The overlaps that are known, each with its name under `compare`. */
    overlap: (Overlap & { value: string })[];
    outputs: Config['outputs'];
    /** Null until `renderOutputs` draws the charts. */
    charts: Record<keyof typeof CHARTS, { path: string; alt: string } | null>;
    /** The code block of one record. Null until `Renderer.loadNeedsOf` has seen a tag that needs it. */
    example: Markup | null;
    /** The code block of the BibTeX entry. Null if the config has no author, creator or DOI. */
    readonly citation: Markup | null;
    /** The code block that loads the dataset from the Hub. Null until `renderOutputs` has looked at the files. */
    loading: Markup | null;
  };
  /** Defaults for the arguments that a block can take, as in `{{> licenses digits=2 bare=true}}`. */
  digits: null;
  bare: null;
}

interface ViewInputs {
  config: Config;
  figures: Figures;
  coverage: Coverage;
  corpus?: string[];
  claims?: LicenseClaim[];
  credits?: Credit[];
  reviewed?: ReviewedClaim[];
  allow?: string[] | null;
  texts?: string | null;
  errata?: Errata['entries'];
  /** The marks of the records that have passed the held-out check, and how many have not been compared. */
  heldOut?: { passed: string[]; unchecked: number };
  unreviewedSets?: string[];
  releases?: Map<string, Release>;
  version: string | null;
  /** The release that `dataset.version` names, if its records are not today's. */
  changedRelease?: string;
  releaseDate?: string;
  /** The view leaves out any promise that these show to be broken. */
  findings?: Finding[];
}

export function makeView(inputs: ViewInputs): View {
  const { config, figures, coverage, version, changedRelease } = inputs;
  const { corpus = [], credits = [], allow = null, texts = null, errata = [], releases = new Map() } = inputs;
  const role = (name: Role): View['page']['roles'][Role] => {
    const found = coverage.roles.get(name);
    return found ? { ...found, columns: found.columns.filter((column) => column !== '$file') } : null;
  };
  const claims = Object.entries(config.claims).map(([name, { text }]) => [
    name,
    new Prose(text, { ...config.placeOf('claims', name, 'text'), file: CONFIG_FILE }, true),
  ]);
  const withLanguage = coverage.roles.get('language')?.records ?? 0;
  const hasLanguageLists = recordsOf(figures.byLanguage ?? []) > withLanguage;
  const rowsWithEmails = sideTableEmails(config);
  const fields = describeFields(figures, config, coverage);
  const view: View = {
    ...forTables(figures, withLanguage),
    // A sentence that prints `dataset.version` must still render, and must not claim the release.
    dataset: { ...datasetValues(config), ...(changedRelease && { version: 'unreleased' }) },
    claims: Object.fromEntries(claims),
    page: {
      corpus,
      credits: withUnstated(credits, inputs.claims),
      allow,
      texts,
      licenses: {
        claimed: licenseRows(inputs, 'license'),
        identified: licenseRows(inputs, 'identified'),
        ...licenseOrigins(inputs.reviewed ?? []),
      },
      roles: Object.fromEntries(ROLES.map((name) => [name, role(name)])) as View['page']['roles'],
      fields,
      fieldGroups: groupFields(fields, figures, config, coverage),
      breakdowns: breakdowns(figures, config, coverage),
      selection: selectionRows(figures),
      loneModules: countLoneModules(coverage),
      hasStatements: figures.fields.some(({ value }) => value === 'problem_statement'),
      hasSummary: false,
      schema: knownSchema(figures.fields.map(({ value }) => value))?.name ?? null,
      hasLanguageLists,
      hasOtherLanguages: hasOtherLanguages(figures),
      hasSideTable: config.projects !== undefined,
      sideTableEmails: rowsWithEmails,
      hasOtherEmails: rowsWithEmails > 0 || Object.values(figures.sets).some(({ emails }) => emails.records > 0),
      sets: Object.entries(figures.sets).map(([value, { records, emails }]) => ({
        value,
        records,
        subset: config.sets[value]?.subset ?? false,
        emails: emails.records,
      })),
      unreviewedSets: inputs.unreviewedSets ?? [],
      undated: figures.dates?.undated ? portion(figures.dates.undated, figures.records) : null,
      maxFiles: config.audit.maxFiles,
      sizes:
        figures.caveats?.bySize.toSorted((a, b) => SIZE_ORDER.indexOf(a.value) - SIZE_ORDER.indexOf(b.value)) ?? [],
      auditedYears: sortedBy(figures.caveats?.byYear ?? [], ({ value }) => value),
      hasStandardTexts: credits.some((credit) => credit.texts.some(({ isStandard }) => isStandard)),
      hasShortenedCredits: credits.some(({ excerpt }) => excerpt.restIn !== null),
      promises: keptPromises(inputs),
      labels: { source: config.labels.source ?? null, review: config.labels.review ?? null },
      // Sorted by date. Known limitations have no date, and come last.
      errata: sortedBy(errata, ({ date = 'undated' }) => date).map(({ date, text, line, records, changes, added }) => ({
        date: date ?? null,
        text: new Prose(text, { file: ERRATA_FILE, line }, false),
        records: countChangedRecords(changes ?? []) || (records ?? null),
        ...idsOfErratum({ changes, added }, (record) => coveringEntry(config.removed, record) === undefined),
      })),
      version,
      published: inputs.releaseDate ?? figures.snapshot,
      releases: releaseRows(releases),
      overlap: Object.entries(figures.overlap).flatMap(([value, overlap]) => (overlap ? { value, ...overlap } : [])),
      outputs: config.outputs,
      charts: { years: null, licenses: null, concentration: null },
      example: null,
      get citation() {
        const { creator, authors, doi } = view.dataset;
        return creator || authors || doi ? codeBlock('bibtex', citationText(view, config)) : null;
      },
      loading: null,
    },
    digits: null,
    bare: null,
  };
  return view;
}

/** Returns the dataset's BibTeX entry. */
export function citationText({ dataset, page }: View, config: Config): string {
  const title = datasetTitle(dataset.name, page.corpus);
  return bibtexEntry({ ...dataset, version: page.version, title, date: page.published, authors: citedAuthors(config) });
}

/** Adds "Not stated" to a project's licences if they do not cover all its records. */
function withUnstated(credits: Credit[], claims: LicenseClaim[] = []): Credit[] {
  const unstated = claims.filter(({ license, identified }) => (license ?? identified) === undefined);
  const keys = new Set(unstated.map(({ project = '' }) => projectKey(project)));
  return credits.map((credit) =>
    credit.licenses.length > 0 && keys.has(projectKey(credit.value))
      ? { ...credit, licenses: [...credit.licenses, 'Not stated'] }
      : credit,
  );
}

function licenseRows({ claims = [], figures }: ViewInputs, origin: 'license' | 'identified'): Row[] {
  const counts = new Map<string, number>();
  for (const { [origin]: license, records, isOutside } of claims)
    if (isLicense(license) && !isOutside) increment(counts, spdxSpelling(license), records);
  return toRows(counts, figures.records);
}

/**
 * Returns each promise's value for templates. A takedown writes the datasheet despite errors, so a broken promise must
 * not be shown as kept.
 */
function keptPromises({ config, heldOut, findings = [] }: ViewInputs): View['page']['promises'] {
  const comparison = { unchecked: heldOut?.unchecked ?? 0, compared: heldOut?.passed.length ?? 0 };
  const shown = ALL_PROMISES.map((promise) => {
    const setting = config.promises[promise.name];
    const outcome = { isKept: isKept(promise, findings), ...comparison };
    return [
      promise.name,
      promise.forTemplate ? promise.forTemplate(setting, outcome) : isOn(setting) && outcome.isKept,
    ];
  });
  return Object.fromEntries(shown);
}
