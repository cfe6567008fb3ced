import * as z from 'zod';
import { day, text } from './values.ts';

export const datasetSchema = z.strictObject({
  name: text.optional(),
  creator: text.optional(),
  contact: text.optional().describe('An email address or URL for corrections and takedown requests.'),
  url: text.optional(),
  version: text.optional(),
  license: text.optional().describe("The licence of the dataset's own work, apart from what it took from projects."),
  snapshot: day.optional().describe('The day that the figures are as of.'),
});
