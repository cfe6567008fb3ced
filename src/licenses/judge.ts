import type { LicenseText } from '../model/citation.ts';
import { distinct } from '../model/order.ts';
import type { Matcher } from './matcher.ts';
import type { Policy } from './policy.ts';
import { type Expression, holds, idsIn, type Term, textId } from './spdx.ts';

export type Judgement =
  | {
      status: 'confirmed';
      /** Licences that only a header stands for, so that SPDX's text must travel too. */
      standard: string[];
      /** Stricter terms that a text mentions and the claim does not. */
      mixed: { text: LicenseText; terms: string[] }[];
    }
  | { status: 'mismatch'; text: LicenseText; found: string[] }
  | { status: 'empty' | 'unrecognised'; text: LicenseText };

/** Whether a citation's texts bear out a claim. With no claim, they must hold some licence. */
export function judge(
  claim: Expression | undefined,
  all: LicenseText[],
  { approved, allows }: Policy,
  matcher: Matcher,
): Judgement {
  const texts = all.filter(({ kind }) => kind !== 'notice');
  const [text] = texts as [LicenseText];
  // The maintainer's reading of a text takes the place of the tool's.
  const unapproved = texts.filter(({ sha256 }) => !approved.has(sha256));
  const approvals = texts.flatMap(({ sha256 }) => approved.get(sha256) ?? []);
  const claimed = claim ? idsIn(claim) : [];
  const vouched = approvals.filter(({ tree }) => holds(tree, (term) => claimed.includes(textId(term)))).flatMap(idsIn);
  const readings = unapproved.map((each) => matcher.read(each));
  const fullTexts = (): string[] =>
    distinct([...approvals.flatMap(idsIn), ...readings.flatMap((reading) => reading.fullTexts())]);
  const headers = distinct(readings.flatMap((reading) => reading.headers));

  const isFull = (id: string): boolean => vouched.includes(id) || readings.some((reading) => reading.isFull(id));
  // Beside another licence's full text, a header is more likely about some vendored part than the project.
  const isHeader = (id: string): boolean =>
    !isFull(id) && headers.includes(id) && fullTexts().every((full) => claimed.includes(full));
  const isBorneOut = (term: Term): boolean => allows(term) && (isFull(textId(term)) || isHeader(textId(term)));

  if (claim && holds(claim.tree, isBorneOut)) {
    const mixed = unapproved.flatMap((each) => {
      const terms = matcher
        .read(each)
        .stricterTerms.filter((name) => !claimed.some((id) => matcher.mentionedBy(id).includes(name)));
      return terms.length > 0 ? [{ text: each, terms }] : [];
    });
    return { status: 'confirmed', standard: claimed.filter(isHeader), mixed };
  }

  const full = fullTexts();
  const found = full.length > 0 ? full : headers;
  if (found.length === 0) return { status: readings.every(({ isEmpty }) => isEmpty) ? 'empty' : 'unrecognised', text };
  if (!claim) return { status: 'confirmed', standard: full.length > 0 ? [] : headers, mixed: [] };
  return { status: 'mismatch', text, found };
}
