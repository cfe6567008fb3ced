// A name cannot be told from a short restriction by its shape alone: compare "Ada Example" with "Evaluation Copy". So
// wherever a name or free prose is accepted, these words are refused. Everywhere else, any unknown word is.

/** Whole words: negations, "only" and "except", in the languages that use the Latin script most. */
const WORDS = `no not none never nor neither non(?:-\\p{L}+|profit|free|public) only solely except\\p{L}* exclud\\p{L}+ opt.out purposes? copyleft share.?alike (?:share|free|beer|postcard|nag)ware sspl busl hippocratic unless until valid through ends without must shall cannot
  dont don't don’t if use uses usage sales? sell(?:s|ing)? resale resell\\p{L}* pay paid fees? royalt\\p{L}+ charge trial demo
  train(?:s|ed|ing)? employees? customers? students? additional ban banned barred den(?:y|ied) void ask.(?:first|me|us) evil anti \\p{L}+-free free-\\p{L}+ (?<=-)n[cd] eula nda noai
  nicht kein\\p{L}* nur ohne außer niet geen alleen ikke inte ej endast bara vain nie tylko bez pouze nem csak tilos
  pas sans sauf aucun\\p{L}* seul\\p{L}* uniquement solo sólo solamente somente apenas não nao sin sem uso usos venta venda vente
  doar numai sadece yalnızca değil tidak hanya bukan jangan không chỉ cấm bawal`;

/** Stems, which count at any place in a word, since some languages join words. */
const STEMS = `commerci comerci kommer[sczç] komer[cčs] ticari proh[ií]b proib keelat draudž aizlieg neprodej vender vendre verkop forbid forbud förbjud verbot verbod untersag interdi
  vietat vedad zakaz zabron zakáz yasak satılamaz larang kiellet interzis disallow restri[cgnç] propriet propriét confiden vertraulich
  intern(?!et|ation|az) personal personnel pessoal privat(?!e.l) privé privad academic educational evaluat militar weapon ethical
  modified amended custom special separate addendum revo[ck] expir exclusiv requir permit authori[sz] unlicensed
  redistribut transferab subscri enterprise.(?:edition|licen) premium secret gebrauch gebruik nutzung weitergabe verkauf
  utilis utiliz kullan commons.clause limited.(?:to|licen|right) research.licen conditional temporary`;

const alternatives = (list: string): string => list.trim().replace(/\s+/g, '|');
const LIMITING = new RegExp(`(?<![\\p{L}\\d])(?:${alternatives(WORDS)})(?![\\p{L}\\d])|${alternatives(STEMS)}`, 'iu');
/** The same for the scripts in which a holder's name is accepted only as the whole of a copyright line. */
const LIMITING_IN_OTHER_SCRIPTS =
  /[禁仅僅不勿非售卖賣販]|限(?!公司|责任|責任|会社)|商[用业業]|금지|불가|전용|상업|запре|заборон|коммер|комерц|только|лише|(?<!\p{L})(?:не|без|нельзя)(?!\p{L})|απαγορ|μόνο|ممنوع|فقط|يحظر|אסור|בלבד|निषे|वर्जित|केवल|ห้าม|\p{Emoji_Presentation}/iu;

/** "You" is also a surname. */
const ADDRESSES_READER = /\b(?:your?|YOUR?|Your|You(?= [a-z]))\b/;

/** Whether a text has a word that forbids, demands or limits something. */
export function hasLimitingWord(text: string): boolean {
  return [LIMITING, LIMITING_IN_OTHER_SCRIPTS, ADDRESSES_READER].some((pattern) => pattern.test(text));
}

/** Wording that forbids or limits a use wherever it stands. One limiting word alone, as in "No Starch Press", does not. */
const RESTRICTION = new RegExp(
  [
    // Licences themselves say this of their own file, and of their authors' names.
    '\\b(?:(?:may|must|shall|should|can|do) ?not|never) (?:be )?(?:use|copy|copie|(?:re)?distribut|(?:re)?sell|sold|modif|train)\\w*\\b(?! (?:this file|these files) except| to endorse| to promote| in (?:any )?advertising)',
    '\\b(?:no|not for|anti) ?(?:ai|ml|llms?|machine learning|training|commercial|military|resale|sale|redistribution|use)\\b',
    '(?<!commercial (?:or|and) )\\bnon ?commercial(?! (?:or|and) commercial)|\\bcommons clause|\\bevaluation copy',
    '\\b(?:research|personal|private|academic|educational|evaluation|internal|use|(?<!(?:information(?:al)?|illustrative|reference|identification) )purposes?) only\\b',
    '\\b(?:only|solely) (?:be used )?for (?:\\w+ ){0,3}(?:use|purposes?|research)\\b',
    '\\b(?:prohibited|forbidden|not (?:permitted|allowed))\\b(?! by (?:applicable )?law)',
    '\\b(?:commercial|production|business) use (?:\\w+ ){0,6}requires?\\b|\\brequires? an? (?:paid|commercial) licen',
    '\\bproprietary and confidential|\\bconfidential and proprietary|\\b(?:this|these) \\w+ (?:is|are) (?:proprietary|confidential)',
    '(?:nicht|keine) ?kommerz|niet ?commerc|n(?:o|ão) comercia|некоммер|非商',
    'verbot|untersag|interdit|pro(?:h[ií]|i)bid[oa]|vietat[oa]|zabron|kiellet|запре|заборон|禁止|不得|商用利用不可|금지',
  ].join('|'),
  'iu',
);

/** Whether free text, such as a name, an address or a NOTICE file, says that some use is not allowed. */
export function statesRestriction(text: string): boolean {
  return RESTRICTION.test(text.replace(/[\s_/+-]+/g, ' '));
}
