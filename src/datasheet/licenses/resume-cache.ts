import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { readLeniently } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { cacheFolder } from '../../dataset/storage/cache/folders.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { textSchema } from '../../dataset/storage/formats/license-index.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { RULES_REVISION } from './choose-files.ts';
import type { LicenseText } from './license-text.ts';

const rowSchema = z.object({
  key: z.string(),
  texts: z.array(textSchema),
  contents: z.record(z.string(), z.string()),
});

/**
 * Keeps fetched licence texts in the user's cache folder until a build succeeds, so that a rerun after a failure need
 * not fetch them again.
 */
export class FetchResumeCache {
  readonly #file: string;
  readonly #saved = new Set<string>();

  constructor(root: string) {
    this.#file = join(cacheFolder('fetchedTexts'), `${sha256(`${RULES_REVISION}\0${root}`).slice(0, 32)}.jsonl`);
  }

  /** Returns the saved texts by citation key. Damaged rows are left out, so their texts are fetched again. */
  async load(): Promise<Map<string, LicenseText[]>> {
    const rows = (await readLeniently(workTree('.'), this.#file).catch(() => ''))
      .split('\n')
      .flatMap((line) => rowSchema.safeParse(parseStored(line)).data ?? []);
    const contents = rows.flatMap((row) => Object.values(row.contents)).map((text) => Buffer.from(text, 'base64'));
    const byDigest = new Map(contents.map((bytes) => [sha256(bytes), bytes]));
    const completeRows = rows.filter(({ texts }) => texts.every((text) => byDigest.has(text.sha256)));
    return new Map(
      completeRows.map(({ key, texts }) => [
        key,
        texts.map((text) => ({ ...text, bytes: byDigest.get(text.sha256) as Buffer })),
      ]),
    );
  }

  save(key: string, texts: LicenseText[]): void {
    const unsaved = texts.filter((text) => !this.#saved.has(text.sha256));
    for (const text of unsaved) this.#saved.add(text.sha256);
    const row: z.input<typeof rowSchema> = {
      key,
      texts: texts.map(({ bytes, ...text }) => text),
      contents: Object.fromEntries(unsaved.map((text) => [text.sha256, Buffer.from(text.bytes).toString('base64')])),
    };
    ignoringErrors(() => {
      mkdirSync(dirname(this.#file), { recursive: true });
      appendFileSync(this.#file, `\n${JSON.stringify(row)}`);
    });
  }

  clear(): void {
    ignoringErrors(() => rmSync(this.#file, { force: true }));
  }
}

/** Ignores a failure to write the cache. The failure only makes a rerun slower, so it must not fail this build. */
function ignoringErrors(write: () => void): void {
  try {
    write();
  } catch {}
}
