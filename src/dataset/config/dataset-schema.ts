import * as z from 'zod';
import { isFields } from '../records/record.ts';
import { parseAuthor } from './authors.ts';
import { bareDoi, hasRightCheckDigit, isDoi, isOrcidUrl, orcidUrl } from './identifiers.ts';
import { day, text } from './values.ts';

const orcid = text
  .overwrite(orcidUrl)
  .refine(isOrcidUrl, 'must be an ORCID iD, such as 0000-0002-1825-0097, or its URL')
  .refine(hasRightCheckDigit, 'has a mistyped digit, since its check digit does not fit. Copy it from orcid.org');

const detailedAuthor = z.strictObject({ name: text, orcid: orcid.optional(), affiliation: text.optional() });

/** YAML reads `{Widget Works}` without quotes as keys that have no values. This turns such keys back into the name. */
function restoreBraces(entry: unknown): unknown {
  const pairs = isFields(entry) ? Object.entries(entry) : [];
  const isName = pairs.length > 0 && pairs.every(([key, value]) => value === null && !(key in detailedAuthor.shape));
  return isName ? `{${pairs.map(([key]) => key).join(', ')}}` : entry;
}

const authors = z
  .array(
    z.preprocess(restoreBraces, z.union([text, detailedAuthor], 'must be a name, or `{ name, orcid, affiliation }`')),
  )
  .superRefine((entries, context) => {
    // CITATION.cff is not valid with the same author twice.
    const keys = entries.map((entry) => JSON.stringify(parseAuthor(entry)));
    const index = keys.findIndex((key, at) => keys.indexOf(key) < at);
    const message = 'repeats an earlier author. Delete it, or give each an `orcid`';
    if (index !== -1) context.addIssue({ code: 'custom', path: [index], message });
  });

export const datasetSchema = z.strictObject({
  name: text.optional().describe("The dataset's title."),
  creator: text.optional().describe('Who made the dataset. Cited if there are no `authors`.'),
  authors: authors
    .optional()
    .describe('The people and organisations to cite. "Family, Given" is a person, and "{Name}" is an organisation.'),
  contact: text.optional().describe('An email address or URL for corrections and takedown requests.'),
  url: text.optional().describe('Where the dataset is published.'),
  doi: text
    .overwrite(bareDoi)
    .refine(isDoi, 'must be a DOI, such as 10.5555/12345678, or its URL')
    .optional()
    .describe('The DOI to cite, or its URL.'),
  version: text.optional().describe('Kept as typed, so 1.10 is not 1.1. It may name a release.'),
  license: text.optional().describe("The licence of the dataset's own work, apart from what it took from projects."),
  snapshot: day
    .optional()
    .describe('The day that the figures are as of. By default, the newest validation date or date.'),
});
