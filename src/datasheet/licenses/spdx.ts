import exceptions from 'spdx-exceptions/index.json' with { type: 'json' };
import parse from 'spdx-expression-parse';
import deprecated from 'spdx-license-ids/deprecated.json' with { type: 'json' };
import current from 'spdx-license-ids/index.json' with { type: 'json' };
import { memoized } from '../../dataset/storage/cache/memoized.ts';

export type Term = parse.LicenseInfo;

/** An SPDX licence expression. `text` is in SPDX's own letter case. */
export interface SpdxExpression {
  text: string;
  tree: parse.Info;
}

const SPELLINGS = new Map(
  [...current, ...deprecated, ...exceptions, 'AND', 'OR', 'WITH'].map((word) => [word.toLowerCase(), word]),
);
/** The length limit protects the recursive parser. No real expression comes near it. */
const MAX_EXPRESSION_LENGTH = 2000;
/** Parsed expressions are cached, because thousands of projects share a few claims. */
const parseOnce = memoized(parseUncached, String);

/**
 * Parses an SPDX expression in any letter case. Returns undefined if it is invalid, and never corrects a misspelling.
 */
export function parseExpression(input: string): SpdxExpression | undefined {
  return input.length > MAX_EXPRESSION_LENGTH ? undefined : parseOnce(input);
}

function parseUncached(input: string): SpdxExpression | undefined {
  const spelt = input
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .replace(/[\w.-]+/g, (word) => SPELLINGS.get(word.toLowerCase()) ?? word.replace(/^licenseref-/i, 'LicenseRef-'));
  try {
    const tree = parse(spelt);
    return { text: formatExpression(tree), tree };
  } catch {
    return undefined;
  }
}

/** SPDX's spelling of a claim, or the claim itself if SPDX has none. */
export function spdxSpelling(claim: string): string {
  return parseExpression(claim)?.text ?? claim;
}

/** Guesses what an invalid expression was meant to be, for use in a message. */
export function suggestId(input: string): string | undefined {
  // Cargo and npm once wrote a choice of licences as "MIT/Apache-2.0".
  const choice = input.includes('/') ? parseExpression(input.replaceAll('/', ' OR ')) : undefined;
  if (choice) return choice.text;
  // `spdx-correct` is loaded late, because it sorts its tables as it loads and only messages need it.
  const correct: typeof import('spdx-correct') = require('spdx-correct');
  return (input.trim() !== '' && input.length < 200 && correct(input, { upgrade: false })) || undefined;
}

/** The ids of all the texts that an expression names. */
export function idsIn({ tree }: SpdxExpression): string[] {
  return [...new Set(termsOf(tree).map(textId))];
}

export function termsOf(tree: parse.Info): Term[] {
  return 'license' in tree ? [tree] : [...termsOf(tree.left), ...termsOf(tree.right)];
}

/** Whether an expression can be met using only the terms that pass a test. */
export function canBeMet(tree: parse.Info, test: (term: Term) => boolean): boolean {
  if ('license' in tree) return test(tree);
  const [left, right] = [canBeMet(tree.left, test), canBeMet(tree.right, test)];
  return tree.conjunction === 'and' ? left && right : left || right;
}

/** The id of the text behind a term: GPL-2.0-only, GPL-2.0-or-later and GPL-2.0+ share one. */
export function textId({ license }: Pick<Term, 'license'>): string {
  return license.replace(/-(only|or-later)$/, '');
}

export function formatExpression(tree: parse.Info, enclosing?: string): string {
  if ('license' in tree)
    return `${tree.license}${tree.plus ? '+' : ''}${tree.exception ? ` WITH ${tree.exception}` : ''}`;
  const text = [tree.left, tree.right]
    .map((side) => formatExpression(side, tree.conjunction))
    .join(` ${tree.conjunction.toUpperCase()} `);
  return enclosing === undefined || enclosing === tree.conjunction ? text : `(${text})`;
}

/** Returns the SPDX id if the expression is a single listed licence, and otherwise undefined. */
export function soleId(input: string): string | undefined {
  return /^(?!LicenseRef)[\w.-]+$/.exec(parseExpression(input)?.text ?? '')?.[0];
}
