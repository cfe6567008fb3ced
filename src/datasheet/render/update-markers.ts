import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { MarkerPair } from './markers.ts';
import type { Template } from './template/compile.ts';
import type { Span } from './typed-numbers/statements.ts';

/**
 * A badge or a block of code cannot hold a marker, so a marker that starts with this word goes round it. Each of its
 * lines quotes a piece of the content, with an expression in place of a number. A build changes only those numbers.
 */
export const UPDATE = 'update:';

const EXPRESSION = /(\{\{.*?\}\})/;
/** A number as the helpers print it or a URL spells it, or the dash that stands for a figure without a value. */
const NUMBER = '(?<![\\d.,])(?:[<>]?\\d+(?:(?:[,.\\u00a0\\u202f]|%2C)\\d+)*[kKMBT]?PERCENT|—)(?!\\d)';

/** Finds the numbers of `text` that an `update:` marker keeps current. Returns undefined for any other marker. */
export function numbersToUpdate(
  { template, content, place }: MarkerPair,
  text: string,
): (Span & { template: Template })[] | undefined {
  if (!template.text.trim().startsWith(UPDATE)) return undefined;
  const refuse = (message: string): never => {
    throw new DatasheetError('bad-template', message, place);
  };
  const lines = template.text.trim().slice(UPDATE.length).split('\n');
  const numbers = lines
    .filter((line) => line.trim() !== '')
    .flatMap((line) => {
      const parts = line.trim().split(EXPRESSION);
      const pattern = parts.map((part, index) =>
        index % 2 === 0
          ? part.replace(/\W/g, '\\$&')
          : `(${NUMBER.replace('PERCENT', part.includes('percent') ? '%' : '')})`,
      );
      const [match, second] = text.slice(content.start, content.end).matchAll(new RegExp(pattern.join(''), 'dg'));
      if (!match || second)
        refuse(
          `${quoted(line.trim())} fits ${match ? 'several places' : 'no place'} between these markers. Quote the text around the number exactly, and enough of it to tell it from the others.`,
        );
      return (match?.indices ?? []).slice(1).map(([start = 0, end = 0] = [0, 0], index) => ({
        start: content.start + start,
        end: content.start + end,
        template: { file: template.file, text: '\n'.repeat((place.line ?? 1) - 1) + parts[2 * index + 1] },
      }));
    });
  numbers.sort((a, b) => a.start - b.start);
  if (numbers.some(({ start }, index) => start === numbers[index - 1]?.start))
    refuse('Two lines of this marker update the same number. Delete one.');
  return numbers;
}

/** Throws unless an `update:` marker's expression has printed a number, which needs no escaping in a URL or in code. */
export function requireNumber(printed: string, { place }: MarkerPair): string {
  if (new RegExp(`^${NUMBER.replace('PERCENT', '%?')}$`).test(printed)) return printed;
  const message = `\`${UPDATE}\` changes only numbers, and this marker gives ${quoted(printed)}. Name a figure that is a number.`;
  throw new DatasheetError('bad-template', message, place);
}
