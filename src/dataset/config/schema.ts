import { posix } from 'node:path';
import * as z from 'zod';
import { ROLES, type Role } from '../records/record.ts';
import { escapesFolder } from '../text/paths.ts';
import { customSchema } from './custom-schema.ts';
import { datasetSchema } from './dataset-schema.ts';
import { mineSchema } from './mine-schema.ts';
import { outputsSchema } from './outputs-schema.ts';
import { claimsSchema, labelsSchema, promisesSchema } from './promises-schema.ts';
import { DEFAULT_CORPUS } from './usual-names.ts';
import { digest, text } from './values.ts';

export const DEFAULT_ALLOW = ['MIT', 'Apache-2.0', 'BSD-2-Clause', 'BSD-3-Clause', 'ISC', 'PSF-2.0'];

const oneOrMore = z.union([text, z.array(text).min(1, 'must not be empty')], 'must be text, or a list of texts');

const pattern = text.refine((source) => {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}, 'must be a valid regular expression');

const role = z.union(
  [text, z.literal(false), z.strictObject({ from: oneOrMore, match: pattern.optional() })],
  "must be a column's name, `{ from: …, match: … }`, or false for none",
);

const jsonRecords = z.union(
  [oneOrMore, z.record(text, oneOrMore)],
  "must be one, byId, byColumn, a field's name or a list of names; or files with one of those each",
);

const licenses = z.strictObject({
  allow: z
    .union([z.literal('any'), z.array(text)], 'must be a list of SPDX ids, such as [MIT, ISC], or `any`')
    .optional()
    .meta({
      description: 'The SPDX ids that records may be under. Once set, it binds identified licences too.',
      default: DEFAULT_ALLOW,
    }),
  texts: z.boolean().default(true).describe('Whether to fetch and ship the licence texts.'),
  directory: text
    .overwrite((path) => posix.normalize(path.replaceAll('\\', '/')).replace(/\/$/, ''))
    .refine(
      (path) => !escapesFolder(path) && !/(^|\/)\.(git|withheld)(\/|$)/i.test(path),
      "must be a folder inside the dataset's folder",
    )
    .default('licenses')
    .describe('The folder for the licence texts.'),
  approved: z
    .record(digest, text)
    .default({})
    .describe('Unusual texts that you have read: sha256 → the licence that it grants.'),
  local: z
    .record(text, text)
    .default({})
    .describe("A LicenseRef- id → the file in the dataset's folder that has its text."),
  protocols: z
    .array(z.enum(['https', 'http', 'ssh', 'git', 'file']))
    .default(['https'])
    .describe('The kinds of URL that a record may send git to.'),
  timeout: z.coerce
    .number()
    .min(1, 'must be at least 1')
    .max(3600, 'must be at most 3600')
    .default(20)
    .describe('Seconds of silence after which a fetch counts as stalled.'),
});

const roles = Object.fromEntries(ROLES.map((name) => [name, role.optional()])) as Record<
  Role,
  z.ZodOptional<typeof role>
>;

export const configSchema = z
  .strictObject({
    dataset: datasetSchema.prefault({}).describe('What the documents say about the dataset itself.'),
    corpus: z
      .union(
        [text, z.array(text), z.record(text, oneOrMore)],
        'must be a file, a glob, a list of them, or splits such as { test: test.jsonl }',
      )
      .default(DEFAULT_CORPUS)
      .describe('A file, a glob, a list of them, or split names with their files.'),
    jsonRecords: jsonRecords
      .optional()
      .describe(
        "Where the records are in a .json file that is one object: `one`, `byId`, `byColumn`, or a field's name.",
      ),
    external: z.boolean().default(false).describe('The corpus is too big for git, and may be absent, as in CI.'),
    projects: z
      .strictObject({
        from: text.describe('A side table with a row for each project. Roles then read `project.COLUMN`.'),
        key: text.default('project').describe("That table's column of project names."),
      })
      .optional()
      .describe('A side table of projects.'),
    sets: z
      .record(
        z.string(),
        z.strictObject({
          corpus: oneOrMore.describe("The set's files or globs."),
          subset: z.boolean().default(false).describe('Its records must be in the corpus.'),
        }),
      )
      .default({})
      .describe('More record sets, outside the totals.'),
    compare: z
      .record(z.string(), text)
      .default({})
      .describe("Other corpora to count the overlap with: a name → a file, a glob, or another dataset's folder."),
    roles: z
      .strictObject(roles)
      .prefault({})
      .describe("Where each role is in a record: a column's name, `{ from, match }`, or false for none."),
    dates: z
      .strictObject({
        order: z
          .enum(['dmy', 'mdy', 'ymd'])
          .optional()
          .describe('How to read 01/02/2024, where no date in the corpus settles it.'),
        serial: z.coerce
          .string()
          .pipe(z.enum(['1900', '1904']))
          .optional()
          .meta({ title: '1900 or 1904', description: "Reads 45365 as a spreadsheet's date, counted from that year." }),
      })
      .prefault({}),
    licenses: licenses.prefault({}),
    removed: z.array(text).default([]).describe('Owners and projects that asked to leave.'),
    fields: z
      .record(z.string(), text)
      .default({})
      .describe('Meanings for the field table, by field. The key "a, b" shares a row.'),
    omit: z.array(text).default([]).describe('Built-in blocks to leave out of the datasheet.'),
    labels: labelsSchema.prefault({}),
    promises: promisesSchema.prefault({}).describe('Each is printed only while it is on, and so checked.'),
    audit: z
      .strictObject({
        maxFiles: z.coerce
          .number()
          .int('must be a whole number')
          .min(1, 'must be at least 1')
          .default(5)
          .describe('A commit that changes more files is a large change. `mine` keeps no fix with more source files.'),
      })
      .prefault({}),
    mine: mineSchema.prefault({}),
    custom: customSchema.default({}),
    claims: claimsSchema.default({}),
    outputs: outputsSchema.prefault({}),
    embed: z
      .array(text.overwrite((path) => posix.normalize(path.replaceAll('\\', '/'))))
      .default([])
      .describe('Markdown or HTML files, or globs, whose `<!-- datasheet … -->` markers are refilled.'),
  })
  .prefault({});

export type Settings = z.output<typeof configSchema>;
/** Where the records of one file are: `one`, `byId`, `byColumn`, or the name of each field that holds them. */
export type JsonRecords = z.output<typeof oneOrMore>;
export type RoleSetting = z.output<typeof role>;
