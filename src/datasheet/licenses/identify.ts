import { NO_LICENSE, NOASSERTION } from '../../dataset/records/citation.ts';
import { distinct } from '../../dataset/text/order.ts';
import { type Approvals, bindingApprovals } from './approvals.ts';
import { declaredLicense, isDeclaration } from './declarations.ts';
import type { LicenseText } from './license-text.ts';
import { byScope, ownFiles } from './own-files.ts';
import { idsIn, parseExpression } from './spdx.ts';
import { filePurpose } from './text/file-purpose.ts';
import { tagsIn, VAGUE } from './text/notices.ts';
import type { LicenseFileSummary } from './text/read-file.ts';
import type { LicenseReader } from './text/reader.ts';
import { offersChoice, type Sentence } from './text/sentences.ts';

/** By convention, a file for each of these licences (LICENSE-MIT, LICENSE-APACHE) offers a choice between them. */
const OFFERED_BY_CONVENTION = ['MIT', 'MIT-0', 'Apache-2.0', 'Unlicense', 'CC0-1.0', 'Zlib', 'BSL-1.0', '0BSD'];
/** A licence's id → the words that name its usual exception, and that exception's id. */
const EXCEPTIONS: Record<string, [name: string, id: string]> = {
  'Apache-2.0': ['llvm exception', 'LLVM-exception'],
  'GPL-2.0': ['classpath exception', 'Classpath-exception-2.0'],
};

interface Identification {
  /** An SPDX expression, NOASSERTION, or NONE if the texts are only notices. */
  license: string;
  /** The file to read and approve, if the maintainer disagrees or the licence is unclear. */
  text: LicenseText;
}

/**
 * Identifies a project's own licence from the texts at one of its commits. If the maintainer has approved a text, the
 * approved licence replaces the one that the tool finds in it.
 */
export function identifyLicense(texts: LicenseText[], approvals: Approvals, reader: LicenseReader): Identification {
  const all = byScope(texts).map((files) => identifyInFolder(files, approvals, reader));
  const [first = { license: NO_LICENSE, text: texts[0] as LicenseText }] = all;
  const expression = distinct(all.map(({ license }) => `(${license})`)).join(' AND ');
  const license = all.length > 1 ? parseExpression(expression)?.text : first.license;
  return all.find((each) => each.license === NOASSERTION) ?? { ...first, license: license ?? NOASSERTION };
}

function identifyInFolder(texts: LicenseText[], allApprovals: Approvals, reader: LicenseReader): Identification {
  const declaration = texts.find(isDeclaration);
  if (declaration) return { license: declaredLicense(texts, allApprovals)?.text ?? NOASSERTION, text: declaration };
  const approved = bindingApprovals(texts, allApprovals, reader);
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
  // The LGPL builds on the GPL, so a project under it ships both texts. That does not put the project under the GPL.
  const isOnlyBaseText = (id: string): boolean =>
    id.startsWith('GPL-') &&
    !sentences.some(offersChoice) &&
    [...found, ...covered].some((other) => isLesserOf(other, id));
  const ids = found.filter((id) => !isOnlyBaseText(id));
  if (unclear || ids.length + approvals.length === 0) return { license: NOASSERTION, text };

  const [tag] = sentences.flatMap((sentence) => tagsIn(sentence.text)).flatMap((each) => parseExpression(each) ?? []);
  if (tag && approvals.length === 0 && distinct(idsIn(tag)).join() === ids.join()) return { license: tag.text, text };

  const terms = distinct([
    ...approvals.map((each) => each.text),
    ...ids.map((id) => withLaterVersions(id, sentences) + exceptionTo(id, sentences)),
  ]);
  const expression = terms.map((term) => `(${term})`).join(isChoice(ids, files, texts, reader) ? ' OR ' : ' AND ');
  return { license: parseExpression(expression)?.text ?? NOASSERTION, text };
}

/** A file is unclear if it has words that the tool does not know, or names a licence only vaguely. */
function isUnclear({ own, addedTerms, sentences }: LicenseFileSummary, all: LicenseFileSummary[]): boolean {
  if (addedTerms.length > 0) return true;
  // A choice such as "under the MIT licence or the GPL" is unclear unless a file says which version of the GPL.
  const known = distinct(all.flatMap((reading) => reading.own)).filter((id) => id !== VAGUE);
  return own.includes(VAGUE) && sentences.some(offersChoice) && known.length < own.length;
}

export function isLesserOf(id: string, gpl: string): boolean {
  return id.startsWith(`L${gpl.slice(0, -1)}`);
}

/**
 * Adds `-or-later` or `-only` to a GNU licence's id if the project's own notice says which applies. The licence's text
 * alone does not say.
 */
function withLaterVersions(id: string, sentences: Sentence[]): string {
  if (!/^[AL]?GPL-/.test(id)) return id;
  const says = (pattern: RegExp): boolean => sentences.some(({ words }) => pattern.test(words));
  if (says(/\b(any later version|[23](?: [01])? or (?:later|higher|newer))\b/)) return `${id}-or-later`;
  return says(/[23](?: [01])?(?: of the license)? only\b/) ? `${id}-only` : id;
}

/** Returns " WITH" and an exception's id, where the project's sentences name a well-known exception to this licence. */
function exceptionTo(id: string, sentences: Sentence[]): string {
  const [name, exception] = EXCEPTIONS[id] ?? [];
  return name && sentences.some(({ words }) => words.includes(name)) ? ` WITH ${exception}` : '';
}

/**
 * Whether the licences are alternatives (OR): a sentence offers a choice, or the file names do so by convention.
 * Otherwise all of them apply (AND).
 */
function isChoice(ids: string[], files: LicenseText[], all: LicenseText[], reader: LicenseReader): boolean {
  const pointers = all.filter(
    (text) => text.kind !== 'notice' && (files.includes(text) || filePurpose(text) === 'credits'),
  );
  if (pointers.some((text) => reader.read(text).sentences.some(offersChoice))) return true;
  const hasFileForEach = pointers.every((text) => filePurpose(text) === 'named' && !text.path.includes('/'));
  return hasFileForEach && ids.every((id) => OFFERED_BY_CONVENTION.includes(id));
}
