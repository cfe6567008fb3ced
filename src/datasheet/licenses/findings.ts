import { isUtf8 } from 'node:buffer';
import type { Config } from '../../dataset/config/config.ts';
import { isHidden } from '../../dataset/config/removed.ts';
import { NOASSERTION } from '../../dataset/records/citation.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { type Code, type Finding, finding } from '../../dataset/report/finding.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { capitalized, counted, listed, quoted, shellWord } from '../../dataset/text/phrases.ts';
import { byPosition } from '../../dataset/text/position.ts';
import type { LicenseClaim } from './claims.ts';
import { isDeclaration } from './declarations.ts';
import { type Identified, type LicenseJudgement, NONE_FOUND, type Remark } from './judge.ts';
import type { LicenseText } from './license-text.ts';
import type { ClaimRefusal } from './policy.ts';
import type { LicenseReview, ReviewedClaim } from './review.ts';
import { spdxSpelling } from './spdx.ts';

/** An error or warning about a licence claim: its cause, and what to do about it. */
interface LicenseProblem {
  code: Code;
  cause: string;
  remedy: string;
}

const WITHHOLD = 'run `datasheet withhold`';

/** Returns the problem with a reviewed claim, or undefined if there is none. */
export function problemOf({ claim, outcome }: ReviewedClaim): LicenseProblem | undefined {
  const { project = '', commit = '', license = 'its licence' } = claim;
  const at = commit && ` at ${claim.isRef ? commit : commit.slice(0, 7)}`;
  switch (outcome.status) {
    case 'accepted':
    case 'local':
      return undefined;
    case 'confirmed':
      return modifiedProblem(claim, outcome);
    case 'identified':
      return modifiedProblem(claim, outcome) ?? (outcome.list === 'allows' ? undefined : allowListProblem(outcome));
    case 'unlicensed': {
      if (outcome.isAllowed) return undefined;
      const remedy = `To keep such records and say so in the datasheet, set \`licenses.allow: any\`. Otherwise cite a licence file, or ${WITHHOLD}.`;
      return { code: 'license-not-allowed', cause: `no licence was found${at}: ${NONE_FOUND}`, remedy };
    }
    case 'removed': {
      const cause = `${isHidden(outcome.entry) ? 'its project' : quoted(outcome.entry)} is under \`removed\` in datasheet.yaml`;
      return { code: 'removed-project', cause, remedy: `To take it out again, ${WITHHOLD}.` };
    }
    case 'not-allowed':
      return { code: 'license-not-allowed', ...refusalWording(outcome.refusal, license) };
    case 'missing':
      return {
        code: 'license-missing',
        cause: `no licence text${at}: ${outcome.reason}`,
        remedy: `Correct the citation, or ${WITHHOLD}.`,
      };
    case 'empty':
      return {
        code: 'license-missing',
        cause: `${outcome.text.path}${at} is empty`,
        remedy: `Cite another file, or ${WITHHOLD}.`,
      };
    case 'unrecognised': {
      const approval = `${outcome.text.sha256}: ${claim.license ? spdxSpelling(claim.license) : 'SPDX-ID'}`;
      const remedy = `Read it; if it grants the licence, add "${approval}" under \`licenses.approved\`. Otherwise ${WITHHOLD}.`;
      return {
        code: 'license-missing',
        cause: `${outcome.text.path}${at} ${whyUnreadable(outcome.text) ?? 'is not a text that the tool recognises'}`,
        remedy,
      };
    }
    case 'mismatch': {
      const cause = `the claim is ${spdxSpelling(license)}, but ${outcome.text.path}${at} is ${listed(outcome.found)}`;
      return {
        code: 'license-mismatch',
        cause,
        remedy: `Correct the claim, or ${WITHHOLD}. If the tool misreads it, approve its sha256, ${outcome.text.sha256}, under \`licenses.approved\`.`,
      };
    }
    case 'unreachable': {
      const remedy = `Correct the citation or the mirror; if it is gone for good, run \`datasheet withhold --project ${shellWord(project)}\`.`;
      return { code: 'license-unreachable', cause: outcome.reason, remedy };
    }
    case 'unfetched': {
      const remedy = 'Run `datasheet build` with the network, or with `--mirror DIR`.';
      return { code: 'license-unfetched', cause: 'the licence text has not been fetched', remedy };
    }
  }
}

function allowListProblem({ license, text, list }: Identified): LicenseProblem {
  const code = list === 'refuses' ? 'license-not-allowed' : 'license-outside-list';
  if (license === NOASSERTION) {
    const remedy = `Read it, and add "${text.sha256}: SPDX-ID" under \`licenses.approved\`, or ${WITHHOLD}.`;
    return {
      code,
      cause: `its licence is NOASSERTION, since ${text.path} ${whyUnreadable(text) ?? 'is unclear'}`,
      remedy,
    };
  }
  const cause = `its licence was identified as ${license}, which is not on the ${list === 'refuses' ? '' : 'default '}allow-list`;
  const remedy =
    list === 'refuses'
      ? `Add it to \`licenses.allow\`, or ${WITHHOLD}.`
      : `Set \`licenses.allow\` to a list that has it, or to one that does not and then ${WITHHOLD}.`;
  return { code, cause, remedy };
}

/**
 * Says why a text gave no licence, if it is a declaration or is not UTF-8. The check for zero bytes catches UTF-16
 * without a byte-order mark, which can also be valid UTF-8.
 */
function whyUnreadable(text: LicenseText): string | undefined {
  const { bytes } = text;
  if (isDeclaration(text)) return 'does not declare one licence clearly';
  return isUtf8(bytes) && !bytes.includes(0) ? undefined : 'is not UTF-8 text, and so cannot be judged';
}

function refusalWording(refusal: ClaimRefusal, license: string): Omit<LicenseProblem, 'code'> {
  switch (refusal.kind) {
    case 'no-claim':
      return { cause: 'no licence is named', remedy: `Add its SPDX id, or ${WITHHOLD}.` };
    case 'not-spdx': {
      const hint = refusal.suggestion
        ? `If "${refusal.suggestion}" is meant, write that`
        : 'Write its id from https://spdx.org/licenses/';
      return {
        cause: `${quoted(license)} is not an SPDX licence expression`,
        remedy: `${hint}; otherwise ${WITHHOLD}.`,
      };
    }
    case 'not-listed':
      return {
        cause: `${spdxSpelling(license)} is not on the allow-list`,
        remedy: `Add it to \`licenses.allow\`, or ${WITHHOLD}.`,
      };
  }
}

/** Returns one finding for each project and cause, placed at the first record that it concerns. */
export function licenseFindings(reviewedClaims: ReviewedClaim[]): Finding[] {
  const all = reviewedClaims.flatMap((reviewedClaim) =>
    [problemOf(reviewedClaim) ?? [], mixedWarnings(reviewedClaim)]
      .flat()
      .map((problem) => ({ ...problem, ...reviewedClaim })),
  );
  all.sort((a, b) => byPosition(a.claim.position, b.claim.position));
  const groups = groupBy(all, ({ claim, cause, remedy }) => `${projectKey(claim.project ?? '')}\0${cause}\0${remedy}`);
  return [...groups.values()].map((group) => {
    const [{ code, cause, remedy, claim, outcome }] = group;
    // Omit the project and record id of a hidden takedown, because CI logs may be public.
    const shown = outcome.status === 'removed' && isHidden(outcome.entry) ? {} : claim;
    const records = group.reduce((sum, each) => sum + each.claim.records, 0);
    return finding(code, `${subject(shown, records)}: ${cause}. ${remedy}`, claim.position);
  });
}

function subject({ project, id }: Partial<LicenseClaim>, records: number): string {
  const which = `${id === undefined ? 'this record' : `record ${quoted(id)}`}${records > 1 ? ` and ${counted(records - 1, 'other')}` : ''}`;
  return project === undefined ? capitalized(which) : `${project} (${which})`;
}

const MAX_QUOTES = 3;

type Passed = Extract<LicenseJudgement, { status: 'confirmed' | 'identified' }>;

/** Returns the error for the licence files that have words beyond their standard texts. */
function modifiedProblem(claim: LicenseClaim, outcome: Passed): LicenseProblem | undefined {
  if (outcome.modified.length === 0) return undefined;
  const differences = outcome.modified.map(
    ({ text, terms }) =>
      `${text.path} ${text.kind === 'notice' ? 'limits the use of the code' : 'differs from the standard text'}: ${listed(terms.map(quoted), { limit: MAX_QUOTES })}`,
  );
  const remedy = `${howToApprove(claim, outcome, outcome.modified)} Otherwise ${WITHHOLD}.`;
  return { code: 'license-modified', cause: differences.join('; '), remedy };
}

/** Returns a warning for each licence file that mentions stricter terms for bundled code. */
function mixedWarnings({ claim, outcome }: ReviewedClaim): LicenseProblem[] {
  if ((outcome.status !== 'confirmed' && outcome.status !== 'identified') || outcome.modified.length > 0) return [];
  return outcome.mixed.map((remark) => ({
    code: 'license-mixed',
    cause: `${remark.text.path} also mentions ${listed(remark.terms)}`,
    remedy: howToApprove(claim, outcome, [remark]),
  }));
}

function howToApprove(claim: LicenseClaim, outcome: Passed, remarks: Remark[]): string {
  const license = outcome.status === 'identified' ? outcome.license : spdxSpelling(claim.license ?? '');
  const fallback = license === NOASSERTION ? 'SPDX-ID' : license;
  const lines = remarks.map(({ text, otherLicense }) => `"${text.sha256}: ${otherLicense ?? fallback}"`);
  const condition =
    license === NOASSERTION ? 'it still grants a known licence' : `${claim.license ? 'the claim' : license} stands`;
  return `Read it; if ${condition}, add ${listed([...new Set(lines)])} under \`licenses.approved\`.`;
}

/**
 * Reports approvals whose text no record cites. Reports none while any text is unfetched or unreachable, because an
 * approval could be for that text.
 */
export function unusedApprovals({ reviewed, usedApprovals }: LicenseReview, config: Config): Finding[] {
  if (reviewed.some(({ outcome }) => outcome.status === 'unfetched' || outcome.status === 'unreachable')) return [];
  return Object.keys(config.licenses.approved)
    .filter((digest) => !usedApprovals.has(digest.toLowerCase()))
    .map((digest) => {
      const message = `The approval of ${digest} no longer applies: no record cites a text with that sha256. Delete it.`;
      return finding('unused-setting', message, config.placeOf('licenses', 'approved', digest));
    });
}
