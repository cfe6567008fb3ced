import * as z from 'zod';
import { ROLES } from '../model/record.ts';
import { digest, text } from './values.ts';

const promise = (meaning: string, isOn = false): z.ZodDefault<z.ZodBoolean> =>
  z.boolean().default(isOn).describe(meaning);

export const promisesSchema = z.strictObject({
  unique: promise('No two records share an id or a fingerprint.', true),
  appendOnly: promise('A committed record changes or leaves only with an erratum or a takedown.'),
  noAuthorMetadata: promise("No field holds a commit author's or committer's name, address or login."),
  noDoctests: promise('No spec holds a doctest, or the expected output of one.'),
  disjointSplits: z
    .union(
      [z.boolean(), z.enum(ROLES), z.array(z.enum(ROLES))],
      'must be a role, such as `project`, or a list of roles',
    )
    .default(false)
    .describe('The roles whose values no two splits share. `true` means `project`.'),
  heldOut: z
    .union([text, z.literal(false)], 'must be the path of the private file')
    .default(false)
    .describe('A private corpus file that shares no project or fingerprint with the public one.'),
  frozen: z.record(text, digest).default({}).describe('Files that must not change: path → sha256.'),
});

export const claimsSchema = z
  .record(
    z.string(),
    z.strictObject({ text, when: text.describe('A CEL expression over the figures, which must be true.') }),
  )
  .describe('Prose that must stay true. Print one with {{claims.NAME}}.');

export const labelsSchema = z
  .strictObject({
    source: z.enum(['people', 'model', 'program']).optional(),
    review: text.optional().describe('What review the labels have had.'),
  })
  .describe("Who set the labels. Printed as the maintainer's word.");
