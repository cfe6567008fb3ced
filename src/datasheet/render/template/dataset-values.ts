import { type Author, parseAuthor } from '../../../dataset/config/authors.ts';
import type { Config } from '../../../dataset/config/config.ts';

const TEXT_KEYS = ['name', 'creator', 'contact', 'url', 'doi', 'version', 'license', 'snapshot'] as const;

/** The config's `dataset` as templates see it. A setting that is absent is null. */
export interface DatasetValues extends Record<(typeof TEXT_KEYS)[number], string | null> {
  /** `value` repeats `name`, because helpers such as `list` print each row's `value`. */
  authors: { value: string; name: string; orcid: string | null; affiliation: string | null }[] | null;
}

export function datasetValues({ dataset }: Config): DatasetValues {
  const texts = Object.fromEntries(TEXT_KEYS.map((key) => [key, dataset[key] ?? null]));
  const authors = (dataset.authors ?? [])
    .map(parseAuthor)
    .map(({ name, orcid = null, affiliation = null }) => ({ value: name, name, orcid, affiliation }));
  return { ...texts, authors: authors.length > 0 ? authors : null } as DatasetValues;
}

/** Returns whom to cite: `dataset.authors`, or else `dataset.creator` as one organisation. */
export function citedAuthors({ dataset: { authors = [], creator } }: Config): Author[] {
  return authors.length === 0 && creator ? [{ name: creator }] : authors.map(parseAuthor);
}
