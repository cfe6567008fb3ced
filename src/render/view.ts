import type { Config } from '../config/config.ts';
import type { Coverage } from '../figures/coverage.ts';
import type { Credit } from '../licenses/credits.ts';
import type { Figures } from '../model/figures.ts';
import { ROLES, type Role } from '../model/record.ts';
import { describeFields, type FieldEntry } from './field-table.ts';

const DATASET_KEYS = ['name', 'creator', 'contact', 'url', 'version', 'license', 'snapshot'] as const;

/** What templates see. Every name is always there, so that a missing value can be told from a misspelt one. */
export interface View extends Figures {
  dataset: Record<(typeof DATASET_KEYS)[number], string | null>;
  /** What the built-in blocks need beyond the figures. */
  page: {
    corpus: string[];
    /** `columns` is empty for a role that is taken from the file's path. */
    roles: Record<Role, { records: number; columns: string[] } | null>;
    fields: FieldEntry[];
    credits: Credit[];
    allow: string[] | null;
    /** The licence folder, if there is one. */
    texts: string | null;
    hasStandardTexts: boolean;
    promises: Config['promises'];
    outputs: Config['outputs'];
  };
  /** The arguments of a block: `{{> licenses digits=2 bare=true}}`. */
  digits: null;
  bare: null;
}

export interface Facts {
  config: Config;
  figures: Figures;
  coverage: Coverage;
  corpus: string[];
  credits: Credit[];
  allow: string[] | null;
  texts: string | null;
}

export function makeView({ config, figures, coverage, corpus, credits, allow, texts }: Facts): View {
  const role = (name: Role): View['page']['roles'][Role] => {
    const found = coverage.roles.get(name);
    return found ? { ...found, columns: found.columns.filter((column) => column !== '$file') } : null;
  };
  return {
    ...figures,
    dataset: Object.fromEntries(DATASET_KEYS.map((key) => [key, config.dataset[key] ?? null])) as View['dataset'],
    page: {
      corpus,
      roles: Object.fromEntries(ROLES.map((name) => [name, role(name)])) as View['page']['roles'],
      fields: describeFields(figures.fields, config, coverage),
      credits,
      allow,
      texts,
      hasStandardTexts: credits.some((credit) => credit.texts.some(({ isStandard }) => isStandard)),
      promises: config.promises,
      outputs: config.outputs,
    },
    digits: null,
    bare: null,
  };
}
