import { DEFAULT_ALLOW } from '../../dataset/config/schema.ts';
import { NOASSERTION } from '../../dataset/records/citation.ts';
import { memoized } from '../../dataset/storage/cache/memoized.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { distinct } from '../../dataset/text/order.ts';
import { bindingApprovals } from './approvals.ts';
import { declaredLicense, isDeclaration } from './declarations.ts';
import { identifyLicense, isLesserOf } from './identify.ts';
import { hasText, type LicenseText } from './license-text.ts';
import { byScope, ownFiles } from './own-files.ts';
import { type Policy, refuseClaim } from './policy.ts';
import { canBeMet, idsIn, parseExpression, type SpdxExpression, type Term, termsOf, textId } from './spdx.ts';
import { filePurpose } from './text/file-purpose.ts';
import { statesRestriction } from './text/limiting-words.ts';
import { licensesGranted, VAGUE } from './text/notices.ts';
import type { LicenseFileSummary } from './text/read-file.ts';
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

export type LicenseJudgement =
  | ({ status: 'confirmed' } & Remarks)
  | Identified
  /** The records claim no licence, and none was found. */
  | { status: 'unlicensed'; isAllowed: boolean }
  | { status: 'missing'; reason: string }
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

export const NONE_FOUND = 'the commit has no licence file, and no manifest declares a licence';

/** Returns `judge` with its results kept, since most commits of a project have the same texts. */
export function memoizedJudge(
  policy: Policy,
  reader: LicenseReader,
): (claim: string | undefined, texts: LicenseText[]) => LicenseJudgement {
  return memoized(
    (claim, texts) => judge(claim, texts, policy, reader),
    (claim, texts) =>
      JSON.stringify([claim, texts.map(({ kind, path, scope, sha256 }) => [kind, path, scope, sha256])]),
  );
}

/**
 * Confirms a claim against a citation's texts or, where there is no claim, identifies the licence. If a record's files
 * are under the licence files of several folders, those of each folder must pass.
 */
export function judge(
  claim: string | undefined,
  texts: LicenseText[],
  policy: Policy,
  reader: LicenseReader,
): LicenseJudgement {
  const scopes = byScope(texts);
  if (scopes.length === 0) {
    if (claim !== undefined) return { status: 'missing', reason: NONE_FOUND };
    return { status: 'unlicensed', isAllowed: policy.allow === null };
  }
  const isEmpty = (text: LicenseText): boolean => !policy.approved.has(text.sha256) && !hasText(text);
  const [empty] = scopes.find((files) => files.every(isEmpty)) ?? [];
  if (empty) return { status: 'empty', text: empty };
  const expression = claim === undefined ? undefined : parseExpression(claim);
  if (expression) {
    const judgements = scopes.map((files) => confirm(expression, files, scopes.flat(), policy, reader));
    const confirmed = judgements.filter((each) => each.status === 'confirmed');
    return (
      judgements.find(({ status }) => status !== 'confirmed') ?? {
        status: 'confirmed',
        ...joined([...confirmed, remarksOnNotices(idsIn(expression), texts, policy, reader)]),
      }
    );
  }

  const { license, text } = identifyLicense(texts, policy.approved, reader);
  const isAllowed = license === NOASSERTION ? policy.allow === null : !refuseClaim(license, policy);
  const ifNotAllowed = policy.isDefault && license !== NOASSERTION ? 'warns' : 'refuses';
  const remarks = scopes.map((files) => {
    const identified = parseExpression(identifyLicense(files, policy.approved, reader).license);
    return identified
      ? remarksOn(idsIn(identified), files, policy, reader)
      : { ...remarksOn([], files, policy, reader), mixed: [] };
  });
  return {
    status: 'identified',
    license,
    text,
    list: isAllowed ? 'allows' : ifNotAllowed,
    ...joined([...remarks, remarksOnNotices(license.split(/[ ()]+/), texts, policy, reader)]),
  };
}

/** The words with which a notice speaks of the code beside it, rather than of a dependency. */
const OWN_FOLDER = /\bthis\s+(?:folder|(?:sub)?directory)\b|\bthese\s+files\b/i;

/**
 * A NOTICE file is free text, so it adds terms only where it restricts a use, outside the licences that it quotes, or
 * puts its own folder under a licence that is not among `ids`.
 */
function remarksOnNotices(ids: string[], texts: LicenseText[], { approved }: Policy, reader: LicenseReader): Remarks {
  const grantsOther = (sentence: string): boolean =>
    OWN_FOLDER.test(sentence) && licensesGranted(sentence).some((id) => !ids.some((own) => own.startsWith(id)));
  const termsIn = ({ addedTerms, sentences }: LicenseFileSummary): string[] =>
    distinct([...addedTerms.filter(statesRestriction), ...sentences.map(({ text }) => text).filter(grantsOther)]);
  const modified = texts
    .filter(({ kind, path, sha256 }) => kind === 'notice' && /(^|\/)notice[^/]*$/i.test(path) && !approved.has(sha256))
    // Looking for the quoted licences is slow, and few notices need it.
    .filter(({ bytes }) => statesRestriction(decodeLeniently(bytes)) || OWN_FOLDER.test(decodeLeniently(bytes)))
    .map((text) => ({ text, terms: termsIn(reader.read(text)) }))
    .filter(({ terms }) => terms.length > 0);
  return { standard: [], mixed: [], modified };
}

function joined(all: Remarks[]): Remarks {
  return {
    standard: distinct(all.flatMap(({ standard }) => standard)),
    mixed: all.flatMap(({ mixed }) => mixed),
    modified: all.flatMap(({ modified }) => modified),
  };
}

/** Confirms a claim against one folder's `files`. A further licence that the claim names may be in any of `all`. */
function confirm(
  claim: SpdxExpression,
  files: LicenseText[],
  all: LicenseText[],
  policy: Policy,
  reader: LicenseReader,
): LicenseJudgement {
  if (files.some(isDeclaration)) return confirmDeclared(claim, files, idsIdentified(all, policy, reader), policy);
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
  const [ownReadings, allReadings] = [read(own), read(all.filter((text) => !isDeclaration(text)))];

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
    isOwn(id) ||
    all.some((text) => !files.includes(text) && policy.approved.get(text.sha256)?.text === id) ||
    allReadings.some((reading) => reading.own.includes(id) || reading.bundled.includes(id)) ||
    idsIdentified(all.filter(isDeclaration), policy, reader).includes(id);

  // A claim may list a bundled licence beside the project's own, but not in its place.
  const isConfirmed =
    termsOf(claim.tree).some((term) => allows(term) && isOwn(textId(term))) &&
    canBeMet(claim.tree, (term) => allows(term) && isPresent(textId(term)));
  if (isConfirmed) return { status: 'confirmed', ...remarksOn(claimed.filter(isOwn), files, policy, reader, claimed) };

  const text = own.find((each) => reader.read(each).own.length > 0) ?? own[0] ?? (files[0] as LicenseText);
  const found = distinct([...approvals.flatMap(idsIn), ...(acceptsNotices || inFull.length === 0 ? ownIds : inFull)]);
  return found.length > 0 ? { status: 'mismatch', text, found } : { status: 'unrecognised', text };
}

function idsIdentified(texts: LicenseText[], { approved }: Policy, reader: LicenseReader): string[] {
  return byScope(texts)
    .flatMap((files) => parseExpression(identifyLicense(files, approved, reader).license) ?? [])
    .flatMap(idsIn);
}

/** Confirms a claim against one folder's declarations. `present` are the licences of all the record's folders. */
function confirmDeclared(
  claim: SpdxExpression,
  files: LicenseText[],
  present: string[],
  policy: Policy,
): LicenseJudgement {
  const [text, declared] = [files[0] as LicenseText, declaredLicense(files, policy.approved)];
  if (!declared) return { status: 'unrecognised', text };
  const standard = idsIn(claim).filter((id) => idsIn(declared).includes(id));
  const isShared = (term: Term): boolean => policy.allows(term) && standard.includes(textId(term));
  const isConfirmed =
    canBeMet(declared.tree, isShared) &&
    canBeMet(claim.tree, (term) => policy.allows(term) && present.includes(textId(term)));
  return isConfirmed
    ? { status: 'confirmed', standard, mixed: [], modified: [] }
    : { status: 'mismatch', text, found: [declared.text] };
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
  if (files.some(isDeclaration)) return { standard: ids, mixed: [], modified: [] };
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
    expected.some((id) => stricterTermsIn(`${id} ${reader.standardTexts.standardText(id) ?? ''}`).includes(name));
  // A second licence of the project's own adds terms to the claim, unless it is permissive or a part of the claimed one.
  const isFurtherLicense = (id: string): boolean =>
    !id.startsWith('CNRI-Python') &&
    ![VAGUE, ...expected, ...DEFAULT_ALLOW].includes(KNOWN_AS[id] ?? id) &&
    !expected.some((other) => isLesserOf(other, id));
  const addedTo = (text: LicenseText): string[] => {
    const reading = reader.read(text);
    const base = reading.own.map((id) => KNOWN_AS[id] ?? '').find((id) => ids.includes(id));
    const { addedTerms } = base ? readLicenseFile(decodeLeniently(text.bytes), reader.standardTexts, base) : reading;
    const isBesideClaim = reading.own.some((id) => expected.includes(id)) && !reading.sentences.some(offersChoice);
    const further = isBesideClaim ? reading.own.filter(isFurtherLicense) : [];
    return [...addedTerms, ...further.map((id) => `[${id} applies too]`)];
  };
  const otherLicense = (text: LicenseText): string | undefined => {
    const own = reader.read(text).own.filter((id) => id !== VAGUE);
    const isOther = own.length > 0 && !own.some((id) => ids.includes(id) || ids.includes(KNOWN_AS[id] ?? ''));
    return isOther ? own.join(' AND ') : undefined;
  };
  const each = (some: LicenseText[], termsIn: (text: LicenseText) => string[]): Remark[] =>
    some
      .map((text) => ({ text, terms: termsIn(text), otherLicense: otherLicense(text) }))
      .filter(({ terms }) => terms.length > 0);

  // A file beside the project's own is taken for a bundled library's only if it has a licence, or lists third parties.
  const own = ownFiles(files, reader);
  const isBundled = (text: LicenseText): boolean =>
    filePurpose(text) === 'third-party' || reader.read(text).own.length > 0;
  const hasLicense = ids.length > 0 || own.some((text) => reader.read(text).own.some((id) => id !== VAGUE));
  const withTerms = hasLicense ? unapproved.filter((text) => own.includes(text) || !isBundled(text)) : [];

  return {
    standard: ids.filter((id) => !hasFullText(id)),
    mixed: each(unapproved, (text) => reader.read(text).stricterTerms.filter((name) => !isExpected(name))),
    modified: each(withTerms, addedTo),
  };
}
