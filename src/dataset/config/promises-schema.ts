import * as z from 'zod';
import type { SettingTypes } from '../promises/promise.ts';
import { ALL_PROMISES, type PromiseSettings } from '../promises/table.ts';
import { ROLES } from '../records/record.ts';
import { digest, text } from './values.ts';

/** The schema for each kind of setting, given whether the promise is on by default. */
const SETTINGS: { [Kind in keyof SettingTypes]: (isOn: boolean) => z.ZodType<SettingTypes[Kind]> } = {
  switch: (isOn) => z.boolean().default(isOn),
  roles: (isOn) =>
    z
      .union(
        [z.boolean(), z.enum(ROLES), z.array(z.enum(ROLES))],
        'must be a role, such as `project`, or a list of roles',
      )
      .default(isOn),
  path: () => z.union([text, z.literal(false)], 'must be the path of the private file').default(false),
  digests: () => z.record(text, digest).default({}),
};

export const promisesSchema = z.strictObject(
  Object.fromEntries(
    ALL_PROMISES.map(({ name, setting, isOnByDefault = false, description }) => [
      name,
      SETTINGS[setting](isOnByDefault).describe(description),
    ]),
  ),
) as unknown as z.ZodType<PromiseSettings, Partial<PromiseSettings>>;

export const claimsSchema = z
  .record(
    z.string(),
    z.strictObject({
      text: text.describe('The claim, as a template.'),
      when: text.describe('A CEL expression over the figures, which must be true.'),
    }),
  )
  .describe('Prose that must stay true. Print one with `{{claims.NAME}}`.');

export const labelsSchema = z
  .strictObject({
    source: z.enum(['people', 'model', 'program']).optional().describe('Who or what labelled the records.'),
    review: text.optional().describe('What review the labels have had.'),
  })
  .describe("Who set the labels. Printed as the maintainer's word.");
