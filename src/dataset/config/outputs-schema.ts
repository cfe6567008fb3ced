import { posix } from 'node:path';
import * as z from 'zod';
import { EXPORTS, type ExportName, isLatexPath } from './output-files.ts';

const offByDefault = z.boolean().default(false);

const exportSwitches = Object.fromEntries(Object.keys(EXPORTS).map((name) => [name, offByDefault])) as Record<
  ExportName,
  typeof offByDefault
>;

const LATEX_RULE = "must be true, false, or a .tex file inside the dataset's folder, such as paper/figures.tex";

const latex = z
  .union([z.boolean(), z.string().overwrite((path) => posix.normalize(path.trim().replaceAll('\\', '/')))], LATEX_RULE)
  .refine((setting) => typeof setting === 'boolean' || isLatexPath(setting), LATEX_RULE)
  .default(false)
  .describe('The file of macros that gives a LaTeX paper every figure. `true` means figures.tex.');

export const outputsSchema = z.strictObject({
  datasheet: z.boolean().default(true),
  attribution: z.boolean().default(true),
  ...exportSwitches,
  latex,
});
