import { posix } from 'node:path';
import type { LicenseText } from '../license-text.ts';
import { plainWords } from './words.ts';

/**
 * What a file's name says about it:
 * - `main`: LICENSE, COPYING, or one for a part of the project's own work, such as LICENSE-DOCS.
 * - `named`: it has a licence's name, as LICENSE-MIT does. Several of these are a choice.
 * - `credits`: COPYRIGHT, which lists holders and may repeat the licence.
 * - `other`: LICENSE-somelib, which is a bundled library's if the project has a file of another kind.
 * - `third-party`: a list of other people's licences.
 */
export type FilePurpose = 'main' | 'named' | 'credits' | 'other' | 'third-party';

const FILLER = /\b(?:licenses?|copying\d?|txt|md|markdown|rst|html?|adoc|en|v?\d+)\b/g;
const THIRD_PARTY = /third ?party|3rd|vendor|bundled|dependenc|\bdeps\b|external|binary/;
const LICENSE_WORD =
  /\b(?:mit|isc|apache|a2(?:llvm)?|asl|apl|[al]?gpl|lesser|lib|0?bsd|mpl|epl|edl|eupl|cddl|cc0?|by|sa|nc|nd|zlib|boost|bsl|artistic|unlicense|wtfpl|ofl|psf|clause|only|or|later)v?\d*\b/g;
const OWN_PART = /^(?:code|software|docs?|documentation|data|content|)$/;

export function filePurpose({ kind, path }: Pick<LicenseText, 'kind' | 'path'>): FilePurpose {
  const rest = plainWords(posix.basename(path)).replace(FILLER, '').trim();
  // A record may well cite vendor/lib/LICENSE for code from that folder, so only a referenced file's folder counts.
  if (THIRD_PARTY.test(plainWords(kind === 'referenced' ? path : posix.basename(path)))) return 'third-party';
  if (OWN_PART.test(rest)) return 'main';
  if (rest === 'copyright') return 'credits';
  return rest.replace(LICENSE_WORD, '').trim() === '' ? 'named' : 'other';
}
