import { decodeLeniently } from '../../dataset/text/decode.ts';
import { copyrightLines } from './copyright.ts';
import type { LicenseText } from './license-text.ts';
import { filePurpose } from './text/file-purpose.ts';
import type { LicenseReader } from './text/reader.ts';
import { plainWords } from './text/words.ts';

/** A copyright line. The lower its rank, the surer it is to name the project's own holder, and not a bundled library's. */
export interface RankedLine {
  line: string;
  rank: number;
}

const RANK = { firstOfOwnPart: 0, noticeHeading: 1, ownPart: 2, subfolder: 3, restOfOwnFile: 4, otherFile: 5 };
/** A line is compared by its first words, because the rest may be another sentence. */
const OPENING_LENGTH = 40;

/** Returns a text's copyright lines, in the text's order. */
export function rankedCopyright(text: LicenseText, reader: LicenseReader): RankedLine[] {
  const lines = text.kind === 'declaration' ? [] : copyrightLines(text.bytes);
  // A line that is quoted inside a sentence, as Python's is, comes last from `copyrightLines`.
  const words = lines.length > 1 ? plainWords(decodeLeniently(text.bytes)) : '';
  const places = new Map(lines.map((line) => [line, words.indexOf(openingOf(line))]));
  lines.sort((a, b) => Number(places.get(a)) - Number(places.get(b)));
  const ranked = (rankOf: (line: string, index: number) => number): RankedLine[] =>
    lines.map((line, index) => ({ line, rank: rankOf(line, index) }));
  if (text.kind === 'notice') {
    // By Apache's convention, a project's NOTICE file starts with its own copyright.
    const isOfProject = /(^|META-INF\/)[^/]+$/.test(text.path);
    return ranked((_, index) => (isOfProject && index === 0 ? RANK.noticeHeading : RANK.otherFile));
  }
  if (lines.length === 0 || ['other', 'third-party'].includes(filePurpose(text))) return ranked(() => RANK.otherFile);
  if (text.scope) return ranked(() => RANK.subfolder);
  const ownPart = plainWords(
    reader
      .read(text)
      .sentences.map((sentence) => sentence.text)
      .join(' '),
  );
  const own = lines.filter((line) => ownPart.includes(openingOf(line)));
  return ranked((line) =>
    line === own[0] ? RANK.firstOfOwnPart : own.includes(line) ? RANK.ownPart : RANK.restOfOwnFile,
  );
}

function openingOf(line: string): string {
  const beforeAddress = line.replace(/\[email\].*/, '');
  return plainWords(beforeAddress).trim().slice(0, OPENING_LENGTH);
}
