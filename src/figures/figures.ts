import type { Config } from '../config/config.ts';
import { spdxSpelling } from '../licenses/spdx.ts';
import { maskAddresses } from '../model/addresses.ts';
import { type Combined, combine, type ResultsOf } from '../model/collector.ts';
import type { Figures, Row } from '../model/figures.ts';
import { foldedKey } from '../model/order.ts';
import { projectKey } from '../model/project.ts';
import { concentration } from './concentration.ts';
import { coverageCollector } from './coverage.ts';
import { dateCollector } from './dates.ts';
import { duplicateCollector } from './duplicates.ts';
import { emailCollector } from './emails.ts';
import { fieldCollector } from './fields.ts';
import { type Counts, countBy, toRows } from './rows.ts';

const anyCase = { keyOf: foldedKey };

const SAME_FOR_ANY_CONFIG = {
  coverage: coverageCollector,
  emails: emailCollector,
  fields: fieldCollector,
  duplicates: duplicateCollector,
  projects: countBy(({ role }) => role.project, { keyOf: projectKey }),
  licenses: countBy(({ role }) => role.license, { spell: (claim) => maskAddresses(spdxSpelling(claim)) }),
  granularities: countBy(({ role }) => role.granularity, anyCase),
  languages: countBy(({ role }) => role.language, anyCase),
  splits: countBy(({ split }) => split),
};

export type FigureCollectors = typeof SAME_FOR_ANY_CONFIG & { dates: ReturnType<typeof dateCollector> };

export function figureCollector({ dataset }: Config): Combined<FigureCollectors> {
  return combine({ ...SAME_FOR_ANY_CONFIG, dates: dateCollector(dataset.snapshot) });
}

export function assembleFigures(counted: ResultsOf<FigureCollectors>): Figures {
  const { records } = counted.coverage;
  const rows = (counts: Counts): Row[] | null => (counts.size > 0 ? toRows(counts, records) : null);
  const byProject = rows(counted.projects);
  return {
    records,
    projects: byProject?.length ?? null,
    ...counted.dates,
    byProject,
    byLicense: rows(counted.licenses),
    byGranularity: rows(counted.granularities),
    byLanguage: rows(counted.languages),
    bySplit: rows(counted.splits),
    concentration: byProject && concentration(byProject, records),
    emails: counted.emails,
    duplicates: counted.duplicates.count,
    fields: counted.fields,
  };
}
