import * as z from 'zod';
import { parseStored } from '../../../../dataset/storage/formats/json.ts';

const texts = z.record(z.string(), z.string().catch('')).catch({});
const schema = z.object({
  ...{ scripts: texts, dependencies: texts, devDependencies: texts },
  ...{ jest: z.unknown().optional(), mocha: z.unknown().optional(), babel: z.unknown().optional() },
});

/** What a `package.json` says of tests. */
export type TestManifest = z.output<typeof schema>;

/** A file that is missing or damaged says nothing. */
export function parseManifest(text: string): TestManifest {
  return schema.safeParse(parseStored(text.trim())).data ?? schema.parse({});
}
