import type { PartFigures } from '../../dataset/records/figures.ts';
import { byGranularityFigure, byLanguageFigure, byLicenseFigure, bySplitFigure } from './built-in/by-role.ts';
import { caveatsFigure } from './built-in/caveats.ts';
import { byYearFigure, datesFigure, snapshotFigure, windowsFigure } from './built-in/dates.ts';
import { duplicatesFigure } from './built-in/duplicates.ts';
import { emailsFigure } from './built-in/emails.ts';
import { fieldsFigure } from './built-in/fields.ts';
import { identifiedFigure } from './built-in/identified.ts';
import { minedFigure } from './built-in/mined.ts';
import { mutantsFigure } from './built-in/mutants.ts';
import { byProjectFigure, concentrationFigure, projectsFigure } from './built-in/projects.ts';
import { recordsFigure } from './built-in/records.ts';
import { verdictsFigure } from './built-in/verdicts.ts';
import type { Figure } from './figure.ts';

export type BuiltInFigures = Omit<PartFigures, 'custom'>;

/** The built-in figures, in the order in which they are printed. Each name in `PartFigures` needs an entry. */
export const FIGURES: { [Name in keyof BuiltInFigures]: Figure<BuiltInFigures[Name]> } = {
  records: recordsFigure,
  projects: projectsFigure,
  snapshot: snapshotFigure,
  dates: datesFigure,
  windows: windowsFigure,
  byYear: byYearFigure,
  byProject: byProjectFigure,
  byLicense: byLicenseFigure,
  identified: identifiedFigure,
  byGranularity: byGranularityFigure,
  byLanguage: byLanguageFigure,
  bySplit: bySplitFigure,
  concentration: concentrationFigure,
  emails: emailsFigure,
  duplicates: duplicatesFigure,
  fields: fieldsFigure,
  caveats: caveatsFigure,
  verdicts: verdictsFigure,
  mutants: mutantsFigure,
  mined: minedFigure,
};

export const FIGURE_ENTRIES = Object.entries(FIGURES) as [keyof BuiltInFigures, Figure<unknown>][];
