import * as z from 'zod';
import { EXPORTS, type ExportName } from '../model/plan.ts';

const offByDefault = z.boolean().default(false);

const exportSwitches = Object.fromEntries(Object.keys(EXPORTS).map((name) => [name, offByDefault])) as Record<
  ExportName,
  typeof offByDefault
>;

export const outputsSchema = z.strictObject({
  datasheet: z.boolean().default(true),
  attribution: z.boolean().default(true),
  ...exportSwitches,
});
