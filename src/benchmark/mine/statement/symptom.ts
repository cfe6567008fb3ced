// Keeps what people said of a defect, and drops what they said of its remedy, their tests and each other.

import { type Block, plainBlocks } from './plain-prose.ts';

const MAX_LENGTH = 3000;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.|\.\.) (?=[\p{Lu}`[])/u;
/** What one does to code. "Fix", "handle" and "allow" are not here, since they lead to a description of behaviour. */
const EDIT =
  '(?:use|add|remove|replace|pass|call|check|move|escape|resolve|switch|wrap|change|rename|convert|cast|catch|guard|drop|delete|initiali[sz]e|rewrite|refactor|simplify|extract|introduce|implement|set|store|track|compare|copy|reset|reorder|swap|restrict|normali[sz]e|compute|update|revert|iterate|skip|strip|clamp|unpack|defer)';
const STARTS_WITH_EDIT = new RegExp(
  `^(?:(?:so|now|instead|also|just|simply|we|i|let's|(?:this|the) (?:commit|patch|change|pr)),? )*${EDIT}(?:e?[sd])? (?!(?:is|are|was|of|fails?|does|doesn't|raises|returns)\\b)`,
  'i',
);
const NAMES_REMEDY =
  /^[#* ]*(?:(?:the|a|my|one|this) )?(?:(?:proposed|possible|suggested|simple|easy|obvious) )?(?:(?:fix|solution|remedy|workaround|patch|changes?|implementation|root cause)(?:\**:|\**$| (?:(?:for (?:this|that|it) |here )?(?:is|was|would|could))\b))|^(?:to (?:fix|solve|avoid|address) (?:this|that|it)|instead,|the fix \w+s|fix (?:this|it) up|fix(?:ed)? (?:this |it )?by)\b|\b(?:can|could|is|was) (?:be )?(?:fixed|solved) by\b|\b(?:should|could) (?:just |simply )?(?:use|call|be replaced)\b/i;
const REMEDY_CLAUSE = new RegExp(
  `,? by (?:\\w+ly |not |always |only )?(?!(?:string|nothing|anything|something)\\b)\\w+ing\\b.*|[;,:] (?:so |and )?(?:we )?(?:now )?${EDIT} .*|; .*\\b(?:now|instead)\\b.*`,
  'i',
);
/** Such a sentence says what is wrong, so that "by calling" in it tells how to see the defect. */
const TELLS_TRIGGER = /\b(?:such as|triggered|caused|reproduced?|for example|e\.g\.)[^.]{0,20}\bby \w+ing/i;
/** Such as "The parser now uses `split`". What a person's own code uses, or what is used wrongly, is a symptom. */
const TELLS_MEANS = /(?<!\b(?:that|which|my \w+|our \w+) )\buses (?!(?:the|an?) (?:wrong|incorrect))/i;
const HOUSEKEEPING =
  /^(?:also )?(?:thanks?|thx|cc|clean ?up|tidy|reported by|(?:add|update|fix|document|improve|write|more|clean ?up|address|apply|run|bump)\w* (?:\S+ ){0,3}?(?:tests?|testing|changelog|changes|history|news|docs?|documentation|typos?|lint\w*|comments?|review|feedback|coverage|authors|version|mypy|black|ruff)\b(?! (?:when|that|with|in|fail))|\S+(?: \S+)?$)|\b(?:regression|unit|new|failing) tests?\b|\badd(?:s|ed)? (?:an? )?tests?\b|\btests? (?:added|pass)\b|\btest_\w+/i;
const DIFF = /^[ \t]*(?:```diff|diff --git |@@ -\d|\+\+\+ )/m;

/**
 * Joins what several texts say of the symptom, without repeating a sentence. `tellsFix` says whether a
 * sentence or an example quotes the lines that the fix changes.
 */
export function symptom(texts: string[], tellsFix: (text: string) => boolean): string {
  const said: string[] = [];
  const isNew = (sentence: string): boolean => {
    const words = sentence.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [];
    const isRepeat = words.filter((word) => said.includes(word)).length > words.length * 0.75;
    said.push(...words);
    return !isRepeat;
  };

  function* kept(blocks: Block[]): Iterable<string> {
    // A remedy takes the code after it too, and under a heading it takes the whole section.
    let remedy: 'paragraph' | 'section' | undefined;
    for (const { text, isCode } of blocks) {
      if (isCode) {
        if (!remedy && !DIFF.test(text) && !tellsFix(text)) yield text;
        continue;
      }
      const isHeading = /^#+ |^\*\*[^*]+\*\*:?$|^[\w ]{1,25}:$/.test(text);
      if (isHeading) remedy = NAMES_REMEDY.test(text) ? 'section' : undefined;
      if (remedy === 'section') continue;
      const sentences = text.split(SENTENCE_END);
      const end = sentences.findIndex(
        (each) => NAMES_REMEDY.test(each) || STARTS_WITH_EDIT.test(each) || tellsFix(each),
      );
      remedy = end === -1 ? undefined : 'paragraph';
      yield isHeading
        ? text
        : sentences
            .slice(0, end === -1 ? undefined : end)
            .map((each) => (TELLS_TRIGGER.test(each) ? each : each.replace(REMEDY_CLAUSE, '.')))
            .filter((each) => !HOUSEKEEPING.test(each) && !TELLS_MEANS.test(each) && isNew(each))
            .join(' ');
    }
  }

  let room = MAX_LENGTH;
  const fits = ({ length }: string): boolean => {
    if (length > room) return false;
    room -= length;
    return length > 0;
  };
  return texts.flatMap((text) => [...kept(plainBlocks(text))].filter(fits)).join('\n\n');
}
