import type { Config } from '../../../dataset/config/config.ts';
import { isOn, type PromiseName } from '../../../dataset/promises/table.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import type { Template } from '../template/compile.ts';

/** Words which show that a page makes a promise in its own prose. Each promise has a block of the same name. */
export const PROMISE_WORDS = {
  noAuthorMetadata: /\bno\b[^.]{0,60}\b(author|committer)s?\b[^.]{0,30}\b(names?|metadata|e-?mail|login|stored)\b/i,
  noDoctests: /doctests?\s+(are|were|is|have\s+been)\s+(removed|stripped)|\bno\s+doctests?\b/i,
  unique: /de-?duplicated|no\s+duplicates/i,
  appendOnly: /append-only/i,
} satisfies Partial<Record<PromiseName, RegExp>>;

/**
 * Reports prose that stands in for an omitted block, once the setting behind that block is off. The block would have
 * vanished then, but the prose stays.
 */
export function uncheckedStatements({ file, text }: Template, config: Config): Finding[] {
  const { promises, licenses, omit } = config;
  const offSettings = Object.entries(PROMISE_WORDS).flatMap(([name, words]) =>
    omit.includes(name) && !isOn(promises[name as PromiseName])
      ? { block: name, setting: `promises.${name}`, at: text.search(words) }
      : [],
  );
  if (omit.includes('terms') && !licenses.texts)
    offSettings.push({ block: 'terms', setting: 'licenses.texts', at: text.indexOf(`\`${licenses.directory}/`) });
  return offSettings
    .filter(({ at }) => at !== -1)
    .map(({ block, setting, at }) =>
      finding(
        'unused-setting',
        `This text stands in for the block \`${block}\`, but \`${setting}\` is off, so it may be false. Switch that on; or reword the text, and take \`${block}\` out of \`omit\`.`,
        { file, line: text.slice(0, at).split('\n').length },
      ),
    );
}
