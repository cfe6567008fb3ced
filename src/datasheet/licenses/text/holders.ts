// Recognises the names of copyright holders.

import { hasLimitingWord, statesRestriction } from './limiting-words.ts';

/** A URL, an email address or a host's name. Each is ASCII, so that words in another script are never part of one. */
export const ADDRESS =
  /(?:https?:\/\/|www\.|mailto:)[\w.~:/?#@!$&*+=%-]+|(?<![\w.+-])[\w.+-]+ ?(?:@|[[({]at[\])}]| at (?=\w+ dot )) ?[\w-]+(?:(?:\.| [[({]?dot[\])}]? )[\w-]+)*|(?<![\w.-])[\w.-]+\.(?:com|org|net|io|dev|edu)\b[\w/.-]*|(?<!\w)@[\w/-]+/gi;

/** The signs and words that make a line a copyright notice. */
export const COPYRIGHT_MARK =
  /(?:SPDX-File)?copyright(?:ed|s|text)?(?: by)?\b|\bcopr\.|\(c\)|[©Ⓒⓒ]|&copy;|版权所有|版權所有/giu;

const YEARS =
  /(?<![\p{L}\d])\d[\d\s,–—/-]*(?:(?:to )?(?:present|now|current|today|onwards?)\b|x{1,2})?(?![\p{L}\d])/giu;
/** "All rights reserved", in the languages that copyright lines have it in most. */
export const RIGHTS_RESERVED =
  /\b(?:(?:all|some) rights? reserved|alle rechte vorbehalten|alle rechten voorbehouden|tous droits réservés|todos los derechos reservados|todos os direitos reservados|tutti i diritti riservati)\b|все права защищены|保留所有[权權]利/giu;
/** The other phrases of a copyright line that are no part of a name. */
const SET_PHRASE =
  /\badditional (?=contributors)|\bmodified (?=work)|\bon behalf of\b|\b(?:see|(?:as )?(?:listed|noted) in) (?:the )?(?:authors|contributors|credits|thanks)(?:\.\w+)?(?: file)?(?:[\s,]+(?:for )?(?:(?:more|further) )?(?:details|information))?|\bthrough(?= [^,.]*\b(?:laborator|universit|institut))|\bet\.? al\b\.?|\ba\.?k\.?a\b\.?/gi;

/** A word in brackets between a first name and a surname, as in "Robert (Bob) Green". */
const NICKNAME = /(?<=(?:^|,)\s*\p{Lu}\p{Ll}+ )\((\p{Lu}\p{Ll}+)\)(?= \p{Lu}\p{Ll})/gu;

/** The words that describe a holder, and may be in lower case. */
const DESCRIPTION =
  /^(?:the|an?|all|its|their|other|others|various|individual|work|original|respective|many|by|portions|parts|affiliates?|affiliated|subsidiar(?:y|ies)|compan(?:y|ies)|contributors?|collaborators|authors?|developers?|development|maintainers?|owners?|holders?|team|project|community|group|friends|core|repository|software|foundation|inc|ltd|llc|gmbh|bvba|name|of|years?|yyyy|fullname|email)$/i;
const PARTICLE = /^(?:for|at|de[lnrs]?|d[aiou]s?|l[ae]s?|v[ao]n|ter?|zu[mr]?|für|et|und|[ye]|af|bin|el|al|on)$/;
export const ORGANISATION =
  /\b(?:inc|incorporated|llc|llp|ltd|limited|gmbh|co|corp|corporation|company|foundation|universit\p{L}+|institut\p{L}*|laborator\p{L}+|labs?|cent(?:er|re)|consortium|association|regents|contributors|authors|developers|team|project)\b/iu;

/** The ordinary words that the name of a business or a place often has. */
const TRADE =
  /\b(?:research|systems?|technolog\p{L}+|solutions|services|software|library|group|media|networks?|international|college|school|department|street|road|suite|box|united)\b/iu;

/** One item of a list of holders. The first group is the bracket, dash or ampersand before it, if it has one. */
const ITEM = /([([（&]|\s[–—|-]+\s)?((?:(?!\s[–—|-]+\s)[^,;:\n()[\]<>{}&/（），])+)/g;
const WORD = /[\p{L}\p{M}\d\uFFFD][\p{L}\p{M}\d\uFFFD.'’_+-]*/gu;
/** A letter that is not Latin, or several bytes that are not UTF-8. */
export const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]|\uFFFD{3}/u;

const MAX_NAME_WORDS = 5;
const MAX_ORGANISATION_WORDS = 10;
/** A personal name in Chinese, Japanese or Korean, or the name of a company there. */
const EAST_ASIAN_NAME =
  /^(?:[\p{sc=Han}\p{sc=Hangul}]{2,4}|\p{Lo}{2,16}(?:公司|大学|大學|会社|团队)|株式会社[\p{Lo}ー]{2,10})$/u;

/** Whether a word is an ordinary one, as opposed to a name. */
export type IsOrdinary = (word: string) => boolean;

/** Whether a text has nothing but the holders of a copyright, with their years and addresses. */
export function isHolderList(text: string, isOrdinary: IsOrdinary = () => false): boolean {
  // After a dash, only an email address shows that some words are a name.
  const names = text
    .replace(/ - (?=[^-<]*<\S+@)/g, ',')
    .replace(ADDRESS, ',')
    .replace(RIGHTS_RESERVED, ',')
    .replace(SET_PHRASE, ',')
    .replace(COPYRIGHT_MARK, ',')
    .replace(YEARS, ',')
    .replace(NICKNAME, '$1');
  if (hasLimitingWord(names) || /licen[cs]|\breserved/i.test(names)) return false;
  const items = Array.from(names.replace(/\b(?:and|or)\b/gi, '&').matchAll(ITEM), ([, opening, item = '']) => ({
    isAside: opening !== undefined && opening !== '&',
    isJoined: opening === '&',
    words: item.match(WORD) ?? [],
  })).filter(({ words }) => words.length > 0);
  const [first] = items;
  return items.every(({ isAside, isJoined, words }, index) => {
    const name = words.filter((word) => !DESCRIPTION.test(word.replace(/\.$/, '')));
    const isOrganisation = ORGANISATION.test(words.join(' '));
    // Several words that are set apart from a holder, by brackets, a dash or capitals, are a remark and not a name.
    const isSetApart = (isAside && first?.words.length !== 1) || (isInCapitals(words) && !isInCapitals(first?.words));
    if (index > 0 && isSetApart && name.length > 1 && !isOrganisation) return false;
    // A name at the start or beside "and" may be any two words. Beyond that, ordinary words make a remark, such as "Teaching Purposes".
    const isFree = index === 0 || isJoined || items[index + 1]?.isJoined;
    const further =
      isOrganisation || TRADE.test(words.join(' '))
        ? []
        : name.filter((word) => !PARTICLE.test(word)).slice(isFree ? 2 : 0);
    const ordinary = further.filter((word) => word.length > 1 && isOrdinary(word.replace(/\.$/, '')));
    const isRemark = ordinary.length > 1 || (ordinary.length === 1 && name.length === 1);
    return !isRemark && isName(name, index === 0, isOrganisation);
  });
}

/** The signs and years that open a copyright line, and then its first holder, up to any mark that ends a phrase. */
const FIRST_HOLDER =
  /^((?:copyright|\(c\)|©|present|[\d ,:–-])+)((?:(?! [–—|-]+ | https?:)[\p{L}\p{M}\d &'’-]|(?<=\b\p{Lu})\.)+)/iu;
/** An institution's word at the end, before its place, or at the start, where Romance languages have it. */
const INSTITUTION = new RegExp(
  `(?:${ORGANISATION.source}|\\b(?:group|press))(?: (?:at|of)(?: the)?(?: \\p{L}+){1,3})?$|^(?:centr[eo]|institut|istituto|universi|laborato|fonda|funda).* (?:de|du|des|di|da|do|für) `,
  'iu',
);
/** Words that make a sentence, or a licence's terms, of a phrase. */
const NOT_IN_NAME =
  /\b(?:is|are|be|it|this|any|to|from|with|without|not|uses?|usage|for|except|purposes?|confidential|proprietary|reserved|licen[cs]\w*|rights?)\b|\bonly$/i;

/**
 * Whether a text that starts with a copyright sign has nothing but holders. The first is known to be a name, so it may
 * have a limiting word, as "Acme Training Ltd" has, or be an institution in lower case.
 */
export function isCopyrightHolderList(text: string, isOrdinary: IsOrdinary): boolean {
  const [start = '', opening = '', holder = ''] = FIRST_HOLDER.exec(text) ?? [];
  const rest = text.slice(start.length);
  return (
    isHolderList(text, isOrdinary) ||
    (isFirstHolder(holder.trim()) && isHolderList(`${opening}A Name${rest}`, isOrdinary))
  );
}

function isFirstHolder(phrase: string): boolean {
  const words = phrase.match(WORD) ?? [];
  if (words.length === 0 || NOT_IN_NAME.test(phrase) || statesRestriction(phrase) || OTHER_SCRIPT.test(phrase))
    return false;
  const limiting = words.filter(hasLimitingWord).length;
  const isCapitalised = words.every(
    (word) => /^[\p{Lu}\d]/u.test(word) || PARTICLE.test(word) || /^(?:the|of|and)$/.test(word),
  );
  if (INSTITUTION.test(phrase)) return words.length <= MAX_ORGANISATION_WORDS && (isCapitalised || limiting === 0);
  return isCapitalised && limiting === 1 && words.length > 1 && words.length <= MAX_NAME_WORDS;
}

function isInCapitals(words: string[] = []): boolean {
  return !/\p{Ll}/u.test(words.join(''));
}

function isName(words: string[], isFirst: boolean, isOrganisation: boolean): boolean {
  if (words.length > (isOrganisation ? MAX_ORGANISATION_WORDS : MAX_NAME_WORDS)) return false;
  if (!isOrganisation && words.some((word) => /^for$/i.test(word))) return false;
  // Only the first holder may be in another script: after a name, such words are as likely to be a restriction.
  if (words.some((word) => OTHER_SCRIPT.test(word))) {
    const isCapitalised = words.length <= 3 && words.every((word) => /^(?=\P{sc=Latin})\p{Lu}\P{Lu}*$/u.test(word));
    return isFirst && (isCapitalised || EAST_ASIAN_NAME.test(words.join('')));
  }
  const isParticle = (word: string, index: number): boolean =>
    PARTICLE.test(word) || (word.length <= 3 && index > 0 && /^\p{Lu}/u.test(words[index + 1] ?? ''));
  const lowerCase = words.filter((word, index) => !/[\p{Lu}\d]|\../u.test(word) && !isParticle(word, index));
  // A user's or a project's name may be in lower case, as in "the widget authors".
  if (lowerCase.length === words.length) return words.length <= (isFirst ? 2 : 1);
  return lowerCase.length === 0 || (lowerCase.length === 1 && lowerCase[0] === words[0] && isOrganisation);
}
