import { maskAddresses } from '../model/addresses.ts';
import { skim } from '../model/text.ts';

const DECORATION = /^(?:[\s#*>/;+=|_-]|\.\. )+|[\s*_|\\]+$/g;
/** "Copyright 2020 …", "Copyright (c) Name", "© Name", "(c) 2020 …", "Copyright The Authors". */
const OPENING = /^:?(?:(?:portions )?copyright:?\s*(?:\(c\)|©|&copy;|\d{4})|©|\(c\)\s*\d{4})/i;
const NAMED = /^Copyright:? (?:by |[Tt]he )?(?!Holders?\b|Notices?\b|Licen[cs]e|Owner|FAQ)\p{Lu}/u;
/** "MIT 2013 (c) Name". */
const YEAR_FIRST = /\b\d{4} \(c\) \S/;
/** The Python licence quotes its notice in the middle of a sentence. */
const QUOTED = /"(Copyright (?:\(c\)|©) \d{4}[^"]{0,300})"/g;
const UNFINISHED = /(?:,|\b\d{4}|\band|\bby|\(c\))$/i;
const END_OF_NOTICE = /^(?:$|Permission |Redistribution |Licen[cs]ed |This )/;
/** Blanks in a standard text, the notice of the licence's own author, and bytes that are not UTF-8. */
const NOT_THE_PROJECTS = /[[<{]\s*(?:yyyy|year|name of)|\b(?:yyyy|19yy)\b|\(c\) year\b|\uFFFD/i;
const LICENSE_AUTHOR = /^\s*Everyone is permitted to copy/m;
const LONGEST = 300;

/** The copyright notices in a licence file, each on one line, with addresses masked. */
export function copyrightLines(bytes: Uint8Array): string[] {
  const text = skim(bytes);
  const lines = text.split('\n').map((line) =>
    line
      .slice(0, 1000)
      .replace(DECORATION, '')
      .replace(/\[([^\]]+)\]\(\S+\)/g, '$1'),
  );
  const notices = lines.flatMap((line, index) => {
    if (!isNotice(line) || LICENSE_AUTHOR.test(lines.slice(index + 1, index + 5).join('\n'))) return [];
    let notice = line;
    for (const next of lines.slice(index + 1, index + 4)) {
      if (!UNFINISHED.test(notice) || END_OF_NOTICE.test(next) || isNotice(next)) break;
      notice += ` ${next}`;
    }
    return [notice];
  });
  return [...notices, ...Array.from(text.matchAll(QUOTED), ([, notice = '']) => notice)]
    .filter((notice) => !NOT_THE_PROJECTS.test(notice))
    .map((notice) => maskAddresses(notice.replace(/\s+/g, ' ')).replaceAll('<[email]>', '[email]'))
    .map((notice) => (notice.length > LONGEST ? `${notice.slice(0, LONGEST)}…` : notice));
}

function isNotice(line: string): boolean {
  return OPENING.test(line) || NAMED.test(line) || YEAR_FIRST.test(line);
}
