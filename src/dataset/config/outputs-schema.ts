import { posix } from 'node:path';
import * as z from 'zod';
import { type DOCUMENTS, type ExportName, isLatexPath } from './output-files.ts';

const LATEX_RULE = "must be true, false, or a .tex file inside the dataset's folder, such as paper/figures.tex";

const latex = z
  .union([z.boolean(), z.string().overwrite((path) => posix.normalize(path.trim().replaceAll('\\', '/')))], LATEX_RULE)
  .refine((setting) => typeof setting === 'boolean' || isLatexPath(setting), LATEX_RULE)
  .default(false)
  .describe('The file of macros that gives a LaTeX paper every figure. `true` means figures.tex.');

export const outputsSchema = z.strictObject({
  datasheet: z.boolean().default(true).describe('Write DATASHEET.md.'),
  attribution: z.boolean().default(true).describe('Write ATTRIBUTION.md.'),
  huggingface: z.boolean().default(false).describe('Write the Hugging Face dataset card into README.md.'),
  croissant: z.boolean().default(false).describe('Write croissant.json.'),
  citation: z.boolean().default(false).describe('Write CITATION.cff.'),
  charts: z.boolean().default(false).describe('Write SVG charts to charts/.'),
  latex,
} satisfies Record<keyof typeof DOCUMENTS | ExportName, z.ZodType>);
