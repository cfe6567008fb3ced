import { LookupError } from '../../figures/lookup.ts';
import { digits, flag, unknownOption } from './arguments.ts';
import type { Mentions, PartialUse } from './instrument.ts';

/** Every built-in block accepts these options, though some have no percentage or table to change. */
const BLOCK_OPTIONS = ['digits', 'bare'];

/** Throws if `{{> NAME …}}` passes something that the partial would ignore or misread. */
export function checkPartialArguments(
  { name, options, hasContext }: PartialUse,
  isBlock: boolean,
  mentionsOf: (partial: string) => Mentions | undefined,
): void {
  if (isBlock && hasContext)
    throw new LookupError(`The block \`${name}\` describes the whole corpus. Take out the argument after its name.`);
  if (isBlock) {
    digits(options);
    flag(options, 'bare');
  }
  const others = Object.keys(options).filter((option) => !(isBlock && BLOCK_OPTIONS.includes(option)));
  if (others.length === 0) return;

  // An option also reaches the partials that this one includes.
  const included = new Set([name]);
  for (const each of included) for (const use of mentionsOf(each)?.partials ?? []) included.add(use.name);
  const read = [...included].flatMap((each) => mentionsOf(each)?.names ?? []);
  const unknown = others.find((option) => !read.includes(option));
  if (unknown !== undefined) throw new LookupError(unknownOption(name, unknown, isBlock ? BLOCK_OPTIONS : read));
}
