// Takes markup, links, references and bots' words out of what people wrote about a fix. Code is left as it is.

/** Fenced code, a doctest, a traceback, or lines that are indented after a blank one. */
const CODE =
  /^[ \t]*(```|~~~).*\n[\s\S]*?(?:^[ \t]*\1.*$|(?![\s\S]))|^[ \t]*(?:>>> |Traceback \(most|diff --git |@@ -\d).*(?:\n.+)*|^\{(code|noformat)[^}\n]*\}[\s\S]*?\{\2\}|(?<=\n\n)(?: {4}|\t)(?![-*] ).*(?:\n+(?: {4}|\t).*)*/gm;
const REFERENCE_ROLE = /(?::(?:issue|pr|pull|gh|ghsa|cve|commit|bug|ticket)\w*:|\{(?:issue|pr|pull)\})`#?([^`]*)`/g;
const REFERENCE = new RegExp(
  [
    /\[(?:#|GH-?|PR ?#?)?\d+\]\([^()\s]*\)|`#?\d+ <[^<>]*>`_+/.source,
    // An address in quotes or in a call is a value, and not a link.
    /(?<![`'"=]|\w\()<?https?:\/\/[^\s<>()]*[^\s<>().,]>?/.source,
    /(?<![\w`'"&])(?:[\w.-]+\/[\w.-]+)?#\d+\b|\b(?:gh|GH|bpo)-\d+|\bGHSA(?:-\w{4}){3}|\bCVE-\d+-\d+/.source,
    /(?<![\w`'"#-])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}(?![\w`'"-])/.source,
  ].join('|'),
  'g',
);
/** `\0` stands where a reference was. The words that only led up to it go with it. */
const LEAD_IN =
  /(?:\b(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see(?: also)?|reverts?|related to|(?:as )?(?:reported|described|introduced) in|in|for|of|from):?\s+)?(?:\b(?:github )?(?:issues?|bug|pr|pull request|commit):?\s*)?)?\0/gi;
const NOISE = [
  /^(?:[*-] )?(?:\[pre-commit\.ci\]|for more information, see|(?:🤖 )?generated (?:with|by)\b|apply suggestions? from|merge (?:branch|pull|remote)).*/gimu,
  /^\s*(?:[-*] \[[ x]\].*|[-=_*]{3,}|_No response_)$|\[(?:skip ci|ci skip)\]|<!--[\s\S]*?-->|!\[[^\]]*\]\([^()]*\)/gim,
];

export interface Block {
  text: string;
  isCode: boolean;
}

/** Divides a text into its code, and its paragraphs and list items, each on one line and in plain words. */
export function plainBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  const addProse = (prose: string): void => {
    for (const paragraph of NOISE.reduce((rest, noise) => rest.replace(noise, ''), prose).split(
      /\n\s*\n|\n(?=\s*(?:[-*+]|#+|\d+\.) )/,
    ))
      blocks.push({ text: plainProse(paragraph), isCode: false });
  };
  let from = 0;
  for (const { 0: code, index } of text.matchAll(CODE)) {
    addProse(text.slice(from, index));
    blocks.push({ text: code.trimEnd(), isCode: true });
    from = index + code.length;
  }
  addProse(text.slice(from));
  return blocks.filter((block) => /[\p{L}\d]/u.test(block.text));
}

/** Writes the roles that name a ticket or a person as a commit message would, so that the rules for those apply. */
export function withoutRoles(text: string): string {
  return text
    .replace(REFERENCE_ROLE, (_, id) => `#${/^\d+$/.test(id) ? id : 0}`)
    .replace(
      /(?::(?:gh)?user:|\{user\})`@?(?:[^`<]*<)?([^`>]*)>?`|\[@([\w-]+)\]\([^()]*\)/g,
      (_, role, link) => `@${role ?? link}`,
    );
}

function plainProse(paragraph: string): string {
  return paragraph
    .replace(/\s+/g, ' ')
    .replace(/^ ?(?:[-*+] )?(?:(?:fix|bug|bugfix)(?:\([^()]*\))?!?: (?=\S+ ))?(?:\[[\w ./-]+\] )?/, '')
    .replace(/(?:(?::\w+)+:|\{\w+\})`[~.!]*([^`<]*?) ?(?:<[^`]*>)?`/g, '`$1`')
    .replaceAll('``', '`')
    .replace(/`([\w.]+) <[\w.]+>`/g, '`$1`')
    .replace(/\[(?!#?\d+\])([^\]]+)\]\(http[^()\s]*\)|`(?!#?\d+ )([^`<]+) <http[^<>]*>`_+/g, '$1$2')
    .replace(REFERENCE, '\0')
    .replace(LEAD_IN, '\0')
    .replace(/\0(?:(?:[\s,]|and)*\0)+/g, '\0')
    .replace(/^\0[:.]?|(?<=[.!?]) \0\.?| ?[([]\0[)\]]|,? ?\0/g, '')
    .replace(/(?<![\w`])@[\w-]+(?![\w`(.-]*[`(])/g, (handle) => (handle.includes('_') ? handle : '[redacted]'))
    .trim();
}
