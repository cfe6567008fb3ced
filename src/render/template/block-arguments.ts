import { LookupError } from '../../model/lookup.ts';
import { didYouMean } from '../../model/phrases.ts';
import type { PartialUse } from './instrument.ts';
import type { Templates } from './load.ts';

/** The options of the built-in blocks. Any block accepts them, though some have no percentage or table to change. */
const BLOCK_OPTIONS = ['digits', 'bare'];

/** Throws if `{{> NAME …}}` passes something that the partial would ignore. */
export function checkBlockArguments({ name, options, hasContext }: PartialUse, templates: Templates): void {
  const isBlock = templates.blocks.includes(name);
  if (isBlock && hasContext)
    throw new LookupError(
      `The block \`${name}\` always describes the whole corpus. Take out the argument after its name.`,
    );
  if (options.length === 0) return;
  const known = new Set([...(isBlock ? BLOCK_OPTIONS : []), ...namesRead(name, templates)]);
  const unknown = options.find((option) => !known.has(option));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, isBlock ? BLOCK_OPTIONS : [...known]) || ' Take it out.';
  throw new LookupError(`\`${name}\` has no option \`${unknown}=\`.${hint}`);
}

/** Lists the words in a partial's tags, and in those of the partials that it includes, except for options' names. */
function namesRead(name: string, { partials }: Templates): string[] {
  const included = new Set([name]);
  const words: string[] = [];
  for (const each of included) {
    for (const [tag] of partials.get(each)?.text.matchAll(/\{\{.*?\}\}/gs) ?? []) {
      const found = tag.replace(/[^\s(]+=/g, ' ').match(/[\p{L}\p{N}_$-]+/gu) ?? [];
      words.push(...found);
      if (/^\{\{~?\s*>/.test(tag) && found[0]) included.add(found[0]);
    }
  }
  return words;
}
