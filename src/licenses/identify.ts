import { type LicenseText, NOASSERTION } from '../model/citation.ts';
import { distinct } from '../model/order.ts';
import { ownFiles } from './own-files.ts';
import { idsIn, parseExpression, type SpdxExpression } from './spdx.ts';
import { roleOf } from './text/file-names.ts';
import { tagsIn, VAGUE } from './text/notices.ts';
import type { LicenseFileSummary } from './text/read-file.ts';
import type { LicenseReader } from './text/reader.ts';
import { offersChoice, type Sentence } from './text/sentences.ts';

export interface Identification {
  /** An SPDX expression, or NOASSERTION. */
  license: string;
  /** The file to read and approve, if the maintainer disagrees or the licence is unclear. */
  text: LicenseText;
}

/**
 * The project's own licence, from the texts at one of its commits. `approved` maps a text's sha256 to the licence that
 * the maintainer read in it, which replaces the tool's reading.
 */
export function identifyLicense(
  texts: LicenseText[],
  approved: Map<string, SpdxExpression>,
  reader: LicenseReader,
): Identification {
  const own = ownFiles(texts, reader);
  const files = own.length > 0 ? own : texts.slice(0, 1).filter(({ sha256 }) => approved.has(sha256));
  const unapproved = files.filter(({ sha256 }) => !approved.has(sha256));
  const approvals = files.flatMap(({ sha256 }) => approved.get(sha256) ?? []);
  const readings = unapproved.map((text) => reader.read(text));
  const unclear = unapproved.find((text) => isUnclear(reader.read(text), readings));
  const text = unclear ?? files[0] ?? (texts[0] as LicenseText);

  const sentences = readings.flatMap((reading) => reading.sentences);
  const covered = approvals.flatMap(idsIn);
  const found = distinct(readings.flatMap((reading) => reading.own)).filter(
    (id) => id !== VAGUE && !covered.includes(id),
  );
  // The LGPL-3.0 is a supplement to the GPL-3.0, so a project under it ships both texts.
  const ids = found.filter(
    (id) => !(id.startsWith('GPL-') && [...found, ...covered].some((other) => isLesserOf(other, id))),
  );
  if (unclear || ids.length + approvals.length === 0) return { license: NOASSERTION, text };

  const [tag] = sentences.flatMap((sentence) => tagsIn(sentence.text)).flatMap((each) => parseExpression(each) ?? []);
  if (tag && approvals.length === 0 && distinct(idsIn(tag)).join() === ids.join()) return { license: tag.text, text };

  const terms = distinct([...approvals.map((each) => each.text), ...ids.map((id) => withLaterVersions(id, sentences))]);
  const expression = terms.map((term) => `(${term})`).join(isChoice(files, texts, reader) ? ' OR ' : ' AND ');
  return { license: parseExpression(expression)?.text ?? NOASSERTION, text };
}

/** A file is unclear if it restricts its licence, has terms and no known licence, or names one only vaguely. */
function isUnclear({ own, addedTerms, sentences }: LicenseFileSummary, all: LicenseFileSummary[]): boolean {
  if (addedTerms.some(({ isRestrictive }) => isRestrictive)) return true;
  if (own.length === 0)
    return addedTerms.length > 0 && sentences.some(({ words }) => /\b(permission|granted|warrant)/.test(words));
  // "Under the MIT licence or the GPL" needs the GPL's text, to say which version.
  const known = distinct(all.flatMap((reading) => reading.own)).filter((id) => id !== VAGUE);
  return own.includes(VAGUE) && sentences.some(offersChoice) && known.length < own.length;
}

function isLesserOf(id: string, gpl: string): boolean {
  return id.startsWith(`L${gpl.slice(0, -1)}`);
}

/** A GNU licence's text does not say whether later versions apply. Only the project's own notice can. */
function withLaterVersions(id: string, sentences: Sentence[]): string {
  if (!/^[AL]?GPL-/.test(id)) return id;
  const says = (pattern: RegExp): boolean => sentences.some(({ words }) => pattern.test(words));
  if (says(/\b(any later version|[23](?: [01])? or (?:later|higher|newer))\b/)) return `${id}-or-later`;
  return says(/[23](?: [01])?(?: of the license)? only\b/) ? `${id}-only` : id;
}

/** Several licences all apply, unless a sentence offers a choice or each has a file of its own name at the top. */
function isChoice(files: LicenseText[], all: LicenseText[], reader: LicenseReader): boolean {
  const pointers = all.filter((text) => text.kind !== 'notice' && (files.includes(text) || roleOf(text) === 'credits'));
  if (pointers.some((text) => reader.read(text).sentences.some(offersChoice))) return true;
  return pointers.every((text) => roleOf(text) === 'named' && !text.path.includes('/'));
}
