import { type LicenseText, NOASSERTION } from '../model/citation.ts';
import { distinct } from '../model/order.ts';
import { decodeLeniently } from '../model/text.ts';
import { bindingApprovals } from './approvals.ts';
import { identifyLicense } from './identify.ts';
import { ownFiles } from './own-files.ts';
import { type Policy, refuseClaim } from './policy.ts';
import { canBeMet, idsIn, parseExpression, type SpdxExpression, termsOf, textId } from './spdx.ts';
import { VAGUE } from './text/notices.ts';
import { readLicenseFile } from './text/read-file.ts';
import type { LicenseReader } from './text/reader.ts';
import { offersChoice } from './text/sentences.ts';
import { stricterTermsIn } from './text/stricter-terms.ts';

export interface Remark {
  text: LicenseText;
  terms: string[];
  /**
   * The licence to suggest in an approval, if the text is not under the project's licence (a bundled library's, say).
   */
  otherLicense?: string;
}

/** Further facts about the texts of a licence that was confirmed or identified. */
interface Remarks {
  /** The licences that the project names without including their full text. SPDX's text is shipped for each. */
  standard: string[];
  /** Stricter terms that a text mentions and the licence does not. */
  mixed: Remark[];
  /** The words that a text adds to its licence. */
  modified: Remark[];
}

/** The result of identifying the licence of records that claim none. */
export interface Identified extends Remarks {
  status: 'identified';
  license: string;
  text: LicenseText;
  /** What the allow-list does about the licence. The default list only warns. */
  list: 'allows' | 'warns' | 'refuses';
}

export type Judgement =
  | ({ status: 'confirmed' } & Remarks)
  | Identified
  | { status: 'mismatch'; text: LicenseText; found: string[] }
  | { status: 'empty' | 'unrecognised'; text: LicenseText };

/**
 * A variant's id → the licence to which it only adds a disclaimer. Projects under the variant usually claim that
 * licence, so such a claim is accepted.
 */
const KNOWN_AS: Record<string, string> = {
  'BSD-2-Clause-Views': 'BSD-2-Clause',
  X11: 'MIT',
  'X11-distribute-modifications-variant': 'MIT',
};

/** Confirms a claim against a citation's texts or, where there is no claim, identifies the licence. */
export function judge(
  claim: string | undefined,
  texts: LicenseText[],
  policy: Policy,
  reader: LicenseReader,
): Judgement {
  const files = texts.filter(({ kind }) => kind !== 'notice');
  const isEmpty = ({ bytes, sha256 }: LicenseText): boolean =>
    !policy.approved.has(sha256) && decodeLeniently(bytes).trim() === '';
  if (files.every(isEmpty)) return { status: 'empty', text: texts[0] as LicenseText };
  const expression = claim === undefined ? undefined : parseExpression(claim);
  if (expression) return confirm(expression, files, policy, reader);

  const { license, text } = identifyLicense(files, policy.approved, reader);
  const isAllowed = license === NOASSERTION ? policy.allow === null : !refuseClaim(license, policy);
  const ifNotAllowed = policy.isDefault ? 'warns' : 'refuses';
  const list = isAllowed ? 'allows' : ifNotAllowed;
  const identified = parseExpression(license);
  const remarks = remarksOn(identified ? idsIn(identified) : [], files, policy, reader);
  return { status: 'identified', license, text, list, ...remarks, ...(!identified && { mixed: [] }) };
}

function confirm(claim: SpdxExpression, files: LicenseText[], policy: Policy, reader: LicenseReader): Judgement {
  const { allows } = policy;
  const approved = bindingApprovals(files, policy.approved, reader);
  const claimed = idsIn(claim);
  // For an approved text, use the approved licence instead of the one that the tool finds in it.
  const approvals = files.flatMap(({ sha256 }) => approved.get(sha256) ?? []);
  const approvedIds = approvals
    .filter(({ tree }) => canBeMet(tree, (term) => claimed.includes(textId(term))))
    .flatMap(idsIn);
  const read = (some: LicenseText[]) =>
    some.filter(({ sha256 }) => !approved.has(sha256)).map((text) => reader.read(text));
  const own = ownFiles(files, reader);
  const [ownReadings, allReadings] = [read(own), read(files)];

  const ownIds = distinct(ownReadings.flatMap((reading) => reading.own)).filter((id) => id !== VAGUE);
  const inFull = ownIds.filter((id) => ownReadings.some(({ fullTexts }) => fullTexts.includes(id)));
  // A notice cannot outweigh the full text of a licence that the claim leaves out, unless it offers a choice.
  const acceptsNotices =
    [...inFull, ...approvals.flatMap(idsIn)].every((id) => claimed.includes(id)) ||
    ownReadings.some(({ sentences }) => sentences.some(offersChoice));
  const isOwn = (id: string): boolean =>
    approvedIds.includes(id) ||
    (acceptsNotices ? ownIds : inFull).some((other) => other === id || KNOWN_AS[other] === id) ||
    ownReadings.some((reading) => reading.alsoFits(id));
  const isPresent = (id: string): boolean =>
    isOwn(id) || allReadings.some((reading) => reading.own.includes(id) || reading.bundled.includes(id));

  // A claim may list a bundled licence beside the project's own, but not in its place.
  const isConfirmed =
    termsOf(claim.tree).some((term) => allows(term) && isOwn(textId(term))) &&
    canBeMet(claim.tree, (term) => allows(term) && isPresent(textId(term)));
  if (isConfirmed) return { status: 'confirmed', ...remarksOn(claimed.filter(isOwn), files, policy, reader, claimed) };

  const text = own.find((each) => reader.read(each).own.length > 0) ?? own[0] ?? (files[0] as LicenseText);
  const found = distinct([...approvals.flatMap(idsIn), ...(acceptsNotices || inFull.length === 0 ? ownIds : inFull)]);
  return found.length > 0 ? { status: 'mismatch', text, found } : { status: 'unrecognised', text };
}

/**
 * Finds missing full texts, stricter terms and added words. `ids` are the project's own licences. `expected` are the
 * licences that a file may mention without a warning.
 */
function remarksOn(
  ids: string[],
  files: LicenseText[],
  { approved }: Policy,
  reader: LicenseReader,
  expected = ids,
): Remarks {
  const unapproved = files.filter(({ sha256 }) => !approved.has(sha256));
  const hasFullText = (id: string): boolean =>
    files.some((text) => {
      const approval = approved.get(text.sha256);
      const reading = reader.read(text);
      if (approval) return idsIn(approval).includes(id);
      return reading.fullTexts.some((other) => other === id || KNOWN_AS[other] === id) || reading.alsoFits(id);
    });
  // A stricter term is expected if an expected licence's own text mentions it, as the MPL mentions the GPL.
  const isExpected = (name: string): boolean =>
    expected.some((id) => stricterTermsIn(`${id} ${reader.templates.standardText(id) ?? ''}`).includes(name));
  const addedTo = (text: LicenseText): string[] => {
    const reading = reader.read(text);
    const base = reading.own.map((id) => KNOWN_AS[id] ?? '').find((id) => ids.includes(id));
    const { addedTerms } = base ? readLicenseFile(decodeLeniently(text.bytes), reader.templates, base) : reading;
    // A file that only points to others has no standard text to add to, but may still restrict them.
    const added = addedTerms.filter(
      ({ isRestrictive }) => reading.own.length > 0 || (isRestrictive && files.length > 1),
    );
    return added.toSorted((a, b) => Number(b.isRestrictive) - Number(a.isRestrictive)).map((terms) => terms.text);
  };
  const otherLicense = (text: LicenseText): string | undefined => {
    const own = reader.read(text).own.filter((id) => id !== VAGUE);
    const isOther = own.length > 0 && !own.some((id) => ids.includes(id) || ids.includes(KNOWN_AS[id] ?? ''));
    return isOther && ids.length > 0 ? own.join(' AND ') : undefined;
  };
  const each = (some: LicenseText[], termsIn: (text: LicenseText) => string[]): Remark[] =>
    some
      .map((text) => ({ text, terms: termsIn(text), otherLicense: otherLicense(text) }))
      .filter(({ terms }) => terms.length > 0);

  return {
    standard: ids.filter((id) => !hasFullText(id)),
    mixed: each(unapproved, (text) => reader.read(text).stricterTerms.filter((name) => !isExpected(name))),
    modified: each(
      ownFiles(files, reader).filter((text) => unapproved.includes(text)),
      addedTo,
    ),
  };
}
