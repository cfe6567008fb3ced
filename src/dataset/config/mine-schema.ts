import * as z from 'zod';
import { day, text } from './values.ts';

const SHARE = 'must be a number from 0 to 1, such as 0.2 for a fifth of the projects';

export const mineSchema = z
  .strictObject({
    projects: z
      .union([text, z.array(text)], "must be a list of projects, such as [OWNER/NAME], or a file's path")
      .optional()
      .describe('The projects to mine: a list of names or URLs, or a file that has one on each line.'),
    since: day.optional().describe('Commits from before this day are not mined.'),
    tests: z
      .enum(['added', 'changed'])
      .default('changed')
      .describe('Which tests of a commit to run: only those that it added, or also those that it changed.'),
    features: z.boolean().default(false).describe('Keep commits that add a feature, with `kind: feature`.'),
    // Numbers in the config arrive as text. `z.coerce` would also read `true` as 1, and hold out everything.
    heldOut: z
      .union([z.number(), z.string().regex(/\d/, SHARE).transform(Number)], SHARE)
      .refine((share) => share >= 0 && share <= 1, SHARE)
      .default(0)
      .meta({ title: '0 to 1', description: 'The share of projects whose records go to the `promises.heldOut` file.' }),
  })
  .describe('What `datasheet mine` collects.');
