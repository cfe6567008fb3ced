import type { Config } from '../config/config.ts';
import type { CustomEntry } from '../config/custom-schema.ts';
import { spdxSpelling } from '../licenses/spdx.ts';
import { maskAddresses } from '../model/addresses.ts';
import { type Collector, combine, mapResult, optional } from '../model/collector.ts';
import type { PartFigures, Row } from '../model/figures.ts';
import { foldedKey } from '../model/order.ts';
import { projectKey } from '../model/project.ts';
import { concentration } from './concentration.ts';
import { type Coverage, coverageCollector } from './coverage.ts';
import type { customCollector } from './custom.ts';
import { dateCollector, dateFigures } from './dates.ts';
import { duplicateCollector } from './duplicates.ts';
import { emailCollector } from './emails.ts';
import { evidenceCollector } from './evidence.ts';
import { fieldCollector } from './fields.ts';
import { identifiedCollector } from './identified.ts';
import type { Duplicates } from './repeats.ts';
import { type Counts, countBy, portion, toRows } from './rows.ts';

const BUILT_IN = {
  coverage: coverageCollector,
  dates: dateCollector,
  emails: emailCollector,
  fields: fieldCollector,
  duplicates: duplicateCollector,
  projects: countBy('project', { keyOf: projectKey }),
  licenses: countBy('license', { spell: (claim) => maskAddresses(spdxSpelling(claim)) }),
  granularities: countBy('granularity', { keyOf: foldedKey }),
  languages: countBy('language', { keyOf: foldedKey }),
  splits: countBy('split'),
};

/** Some records, counted: the corpus, a split or a set. */
export interface Counted {
  coverage: Coverage;
  duplicates: Duplicates;
  /** `snapshot` is the corpus's, so that a part's windows are the same years. `others` is what else a `value` may read. */
  figures(snapshot?: string | null, others?: object): PartFigures;
}

/** CEL is loaded only for a dataset that has figures of its own. */
export async function figureCollector(config: Config, isLenient = false): Promise<Collector<unknown, Counted>> {
  const custom = Object.keys(config.custom).length > 0 ? (await import('./custom.ts')).customCollector : undefined;
  return collectorFor(config.custom, { config, isLenient, custom });
}

function collectorFor(
  entries: Record<string, CustomEntry>,
  tools: { config: Config; isLenient: boolean; custom?: typeof customCollector },
): Collector<unknown, Counted> {
  const { config, isLenient, custom } = tools;
  const everyFigure = (siblings: typeof entries): Collector<unknown, object> =>
    mapResult(collectorFor(siblings, tools), (counted) => counted.figures());
  const own = optional(custom?.(entries, { config, path: ['custom'], isLenient, everyFigure }) ?? false);

  return mapResult(
    combine({ ...BUILT_IN, evidence: evidenceCollector(config), identified: identifiedCollector(config), own }),
    (counted) => ({
      coverage: counted.coverage,
      duplicates: counted.duplicates,
      figures(snapshot, others = { splits: null, sets: null, releases: null }) {
        const { records } = counted.coverage;
        const rows = (counts: Counts): Row[] | null => (counts.size > 0 ? toRows(counts, records) : null);
        const byProject = rows(counted.projects);
        const builtIn = {
          records,
          projects: byProject?.length ?? null,
          ...dateFigures(counted.dates, config, snapshot),
          byProject,
          byLicense: rows(counted.licenses),
          identified: portion(counted.identified, records),
          byGranularity: rows(counted.granularities),
          byLanguage: rows(counted.languages),
          bySplit: rows(counted.splits),
          concentration: byProject && concentration(byProject, records),
          emails: counted.emails,
          duplicates: counted.duplicates.count,
          fields: counted.fields,
          ...counted.evidence,
        };
        return { ...builtIn, custom: counted.own?.({ ...builtIn, ...others }) ?? {} };
      },
    }),
  );
}
