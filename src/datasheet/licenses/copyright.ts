import { maskAddresses } from '../../dataset/text/addresses.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { isHolderList } from './text/holders.ts';

const DECORATION = /^(?:[\s#*>/;+=|_~-]|\.\. )+|[\s*_|\\]+$/g;
const COPYRIGHT_SYMBOL = '(?:\\(c\\)|©|&copy;|\\? \\d{4})';
/** The words that follow "copyright" in a licence's own sentences. They name no holder. */
const LEGAL_WORDS =
  '(?:notices?|holders?|owners?|ownership|licen[cs]\\w*|laws?|and|or|in|of|on|to|for|is|as|that|with|statements?|interest|information|disclaimer|protection|treaty|assignment|status|lines?|headers?|permission|faq|act|claims?|terms|year|dates?|infringement|notification|designation|grant|policy)';

/** Matches "Copyright 2020 …", "Copyright (c) Name", "© Name" or "(c) 2020 …", anywhere in a line. */
const DATED = new RegExp(
  `copyright(?:ed)?[:,]?\\s*(?:${COPYRIGHT_SYMBOL}|[[<{]?\\d{4})|©|\\(c\\)\\s*\\d{4}|\\b(?:19|20)\\d\\d \\(c\\) \\S`,
  'i',
);
/** "Copyright Name" at the start of a line, in any letter case. */
const NAMED = /^:?(?:[Pp]ortions )?(?:Copyright|COPYRIGHT):? (?:by |[Tt]he )?(?:- )?(?=[\p{L}\d@$[<{])/u;
/** Matches "Copyright Name" after a few other words, as in "Rust port Copyright Name". */
const NAMED_LATER = /^(?:\S+ ){1,5}Copyright (?:by |[Tt]he )?(?=\p{Lu})/u;
/** A line that has another sign for copyright, or no space after the word. The group is what follows the sign. */
const SIGN =
  /^(?:(?:\S+ ){0,3}?(?:\(c\)|[Ⓒⓒ]|&copy;|copr\.)|SPDX-FileCopyrightText:|copyright\b|版权所有|版權所有)[\s:：,–—-]*(.*\p{L}.*)/iu;
/** "Copyright holders:" or "… is copyrighted by:", with the names on the following lines. */
const ABOVE_LIST = /(?:^copyright(?: holders?| owners?)?|\bcopyright(?:ed)? by):$/i;
const STARTS_WITH_LEGAL_WORD = new RegExp(`^${LEGAL_WORDS}\\b(?!-)`, 'i');

/** The Python licence quotes its notice in the middle of a sentence. */
const QUOTED = /"(Copyright\s+(?:\(c\)|©)\s+\d{4}[^"]{0,400})"/g;
/** A line that starts the licence's terms or another sentence, and so does not continue a notice. */
const END_OF_NOTICE =
  /^(?:$|(?:Permission|Redistribution|Licen[cs]ed?|Released|Distributed|This|These|The (?:above|following|software)|Everyone|You|Use|Unless|See|Based|Some rights|All rights|SPDX|Files?(?=:))\b|\w+\/\S+$|.{0,30}\bLicen[cs]e\b.{0,15}$)/i;
const MAX_WRAPPED_LINES = 2000;
/** A line longer than this is taken for wrapped prose, and not for an item in a list of holders. */
const MAX_LIST_LINE = 60;

/** A blank in a standard text, such as `<year>`, `[name of copyright owner]` or `${licensor name}`. */
const PLACEHOLDER =
  /\$?[[<{]+[^\]>}@]*\b(?:yyyy|years?|dates?|(?:full ?)?name|owner|holders?|author|organi[sz]ation)\b[^\]>}@]*[\]>}]+|\b(?:yyyy|19[xy]{2}|20xx|year|name of author|your name|by AUTHOR EMAIL)\b|_{4,}|\(C\) \./gi;
/** Matches the authors of licences. Their notice covers the licence's text, and not the project. */
const LICENSE_AUTHOR =
  /Free Software Foundation|Sam Hocevar|Perl Foundation|LaTeX3|Affero,? Inc|MongoDB|Lawrence (?:E\. )?Rosen|MariaDB|EUPL/;
const ABOUT_THE_TEXT =
  /Everyone is permitted to copy|\b(?:This licen[cs]e is|License text) Copyright|EUPL ©|\bVersion [\d.]+, \d* ?\w+ \d{4}/i;

/** The copyright notices in a licence file, each on one line, with addresses masked. */
export function copyrightLines(bytes: Uint8Array): string[] {
  // A byte that is not UTF-8 becomes a question mark, so that the holder is still credited.
  const text = decodeLeniently(bytes).replaceAll('\uFFFD', '?');
  const quoted = Array.from(text.matchAll(QUOTED), ([, notice = '']) => notice);
  const lines = text
    .replace(QUOTED, '')
    .split('\n')
    .map((line) =>
      line
        .slice(0, 5000)
        .replace(DECORATION, '')
        .replace(/\[([^\]]+)\]\(\S+\)/g, '$1'),
    );

  const notices = lines.flatMap((line, index) => {
    if (!isNotice(line)) return [];
    const notice = joinWrappedLines(line, lines.slice(index + 1, index + 1 + MAX_WRAPPED_LINES));
    const around = lines.slice(Math.max(0, index - 2), index + 6).join(' ');
    return LICENSE_AUTHOR.test(notice) && ABOUT_THE_TEXT.test(around) ? [] : notice;
  });
  return [...notices, ...quoted]
    .filter(namesSomeone)
    .map((notice) => maskAddresses(notice.replace(/\s+/g, ' ')).replaceAll('<[email]>', '[email]'));
}

function isNotice(line: string): boolean {
  if (DATED.test(line) || ABOVE_LIST.test(line)) return true;
  // "(c)" may number a clause, so such a sign makes a notice only before the name of a holder.
  const [, holders = ''] = SIGN.exec(line) ?? [];
  const isLikeName = /^\P{Ll}|\d{4}|@/u.test(holders) && !STARTS_WITH_LEGAL_WORD.test(holders);
  if (isLikeName && isHolderList(holders.replace(/\. .*/, ''))) return true;
  const opening = NAMED.exec(line) ?? NAMED_LATER.exec(line);
  return opening !== null && !STARTS_WITH_LEGAL_WORD.test(line.slice(opening[0].length));
}

/**
 * Joins a wrapped notice into one line. The notice ends with its paragraph, or where another notice or the licence's
 * terms start.
 */
function joinWrappedLines(first: string, following: string[]): string {
  // "Copyright (c) 2020" may stand alone, above a list that has a holder on each line.
  const isAboveList = /(?::|\(c\)|copyright\W*(?:c\W+)?\d[\d\s,-]*\d)$/i.test(first);
  const lines = isAboveList && following[0] === '' ? following.slice(1) : following;
  const end = lines.findIndex((line) => END_OF_NOTICE.test(line) || isNotice(line));
  const rest = lines.slice(0, end === -1 ? undefined : end);
  const hasOneHolderPerLine =
    isAboveList && rest.every((line) => line.length <= MAX_LIST_LINE && !/(,|\band)$/.test(line));
  const paragraph = `${first} ${rest.join(hasOneHolderPerLine ? '; ' : ' ')}`.trim();
  return paragraph.replace(
    /(?<=\S)\s+(?:Permission (?:is hereby|is granted|to use)|Redistribution and use|Licensed under|This (?:program|library) is free)\b.*/,
    '',
  );
}

/** Returns false for a notice whose holder is a placeholder, and for a heading with no list under it. */
function namesSomeone(notice: string): boolean {
  if (ABOVE_LIST.test(notice)) return false;
  if (notice.search(PLACEHOLDER) === -1) return true;
  const holder = notice.replace(/^.*?(?:copyright|©)/i, '').replace(PLACEHOLDER, '');
  return /\p{L}{2}/u.test(holder.replace(/all rights reserved|Gnomovision.*/i, ''));
}
