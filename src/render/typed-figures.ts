import Handlebars from 'handlebars';
import { visit } from 'unist-util-visit';
import { type Figures, figureName } from '../model/figures.ts';
import { type Finding, finding } from '../model/finding.ts';
import { listed } from '../model/phrases.ts';
import { isFields } from '../model/record.ts';
import { parseTemplate } from './engine.ts';
import { parseMarkdown } from './markdown.ts';
import { formatPercent } from './numbers.ts';
import type { Template } from './templates.ts';

const NOUNS =
  'records|projects|repos|repositories|tasks|instances|examples|samples|items|rows|entries|problems|bugs|defects|fixes|commits|files|modules|functions|tests|licen[cs]es|languages|splits';
const UNITS =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES: Record<string, number> = { dozen: 12, hundred: 100, thousand: 1e3, million: 1e6 };
const WORD = `(?:${[...UNITS, ...TENS, ...Object.keys(SCALES)].join('|')})`;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:[ar]?uary|ch|il|e|y|ust|[eo]m?ber)?\\.?';

/** Not joined to a word, a path or another number: that leaves out identifiers, dates, times and most versions. */
const DIGITS =
  /(?<![\p{L}\d_#/.:§]|[\p{L}\d]-|\d,)(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?: ?%|[kM]\b)?(?![\p{L}\d_/%]|[-.:]\d|\.x|-\p{L})/gu;
const WORDS = new RegExp(
  `\\b${WORD}(?:(?:[- ]| and )${WORD})*(?=\\s(?:(?!of |or |and |the )[\\w-]+\\s)?(?:${NOUNS})\\b)`,
  'gi',
);
const BEFORE_NOUN = new RegExp(`^\\s(?:${NOUNS})\\b`, 'i');
const LABEL = new RegExp(
  `\\b(?:step|stage|phase|section|chapter|figure|table|appendix|note|line|page|level|tier|round|version|v\\.?|release|issue|no\\.|rfc|pep|iso|http|python|java|node|windows|${MONTH})s?\\s(?:[\\d.]+(?:,| and| to| or) )*$`,
  'i',
);
const DAY_OF = new RegExp(`^\\s${MONTH}\\b`, 'i');

/** The numbers that are typed into a template's prose, where nothing keeps them true. */
export function typedFigures(template: Template, figures: Figures): Finding[] {
  const findings: Finding[] = [];
  visit(parseMarkdown(proseOf(template)), (node) => {
    if (
      node.type === 'link' &&
      node.position &&
      node.children[0]?.position?.start.offset === node.position.start.offset
    )
      return 'skip';
    if (node.type !== 'text') return undefined;
    const { value: text, position } = node;
    const digits = [...text.matchAll(DIGITS)].filter(({ 0: typed, index }) =>
      isFigure(typed, text.slice(0, index), text.slice(index + typed.length)),
    );
    const words = [...text.matchAll(WORDS)].filter(([typed]) => typed.toLowerCase() !== 'one');
    for (const { 0: typed, index } of [...digits, ...words].sort((a, b) => a.index - b.index)) {
      const line = (position?.start.line ?? 1) + text.slice(0, index).split('\n').length - 1;
      findings.push(finding('typed-figure', advice(typed, figures), { file: template.file, line }));
    }
    return undefined;
  });
  return findings;
}

/** The template with each `{{…}}` blanked out, line for line. */
function proseOf(template: Template): string {
  let prose = '';
  const visitor = new Handlebars.Visitor();
  visitor.ContentStatement = ({ value, loc }) => {
    const gap = loc.start.line - prose.split('\n').length;
    prose += (gap > 0 ? '\n'.repeat(gap) : prose === '' || value.startsWith('\n') ? '' : 'x') + value;
  };
  visitor.accept(parseTemplate(template));
  return prose;
}

function isFigure(typed: string, before: string, after: string): boolean {
  if (typed.endsWith('%') || BEFORE_NOUN.test(after)) return !LABEL.test(before.slice(-60)) || typed.endsWith('%');
  const isYear = /^(19|20)\d\d$/.test(typed);
  const isVersion = /^\d+\.\d+$/.test(typed) && /\b(?!The |An? |About |Only )\p{Lu}[\w+-]*\s$/u.test(before);
  const isReference = /[([]$/.test(before) && /^[)\]]/.test(after) && typed.length === 1;
  return !(isYear || isVersion || isReference || LABEL.test(before.slice(-60)) || DAY_OF.test(after));
}

function advice(typed: string, figures: Figures): string {
  const digits = /\.(\d+)/.exec(typed)?.[1]?.length ?? 0;
  const value = /^\d/.test(typed) ? Number(typed.replaceAll(',', '')) : wordValue(typed);
  // The windows overlap, and three of them often have one value.
  const { windows, ...others } = figures;
  const names = numbersIn({ ...others, windows }, []).flatMap(([path, number]) => {
    if (!typed.endsWith('%')) return number === value && path.at(-1) !== 'share' ? `{{${figureName(path)}}}` : [];
    const isMatch = path.at(-1) === 'share' && formatPercent(number, digits) === typed.replace(' ', '');
    return isMatch ? `{{percent ${figureName(path.slice(0, -1))}${digits > 0 ? ` digits=${digits}` : ''}}}` : [];
  });
  const use =
    names.length > 0
      ? `Write ${listed(names.slice(0, 3), { joiner: 'or' })}, which has that value`
      : 'No figure has that value: take one from `datasheet figures`';
  return `"${typed}" is typed in, so it will not follow the corpus. ${use}, or {{historical "${typed}"}} if it is meant to stay.`;
}

/** The rows of projects, years and fields are left out: one of them matches most small numbers by chance. */
function numbersIn(value: unknown, path: string[]): [string[], number][] {
  if (typeof value === 'number') return [[path, value]];
  if (['fields', 'byProject', 'byYear', 'byField', 'page', 'claims'].includes(path.at(-1) ?? '')) return [];
  if (Array.isArray(value))
    return value.filter(isFields).flatMap((row) => numbersIn(row, [...path, String(row.value)]));
  return isFields(value) ? Object.entries(value).flatMap(([key, item]) => numbersIn(item, [...path, key])) : [];
}

function wordValue(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[- ]/)) {
    const scale = SCALES[word];
    group = scale
      ? (group || 1) * scale
      : group + UNITS.indexOf(word) + 1 + (TENS.includes(word) ? 10 * (TENS.indexOf(word) + 2) : 0);
    if (scale && scale >= 1e3) [total, group] = [total + group, 0];
  }
  return total + group;
}
