import { distinct } from '../../../../dataset/text/order.ts';
import type { Definition } from '../../syntax/outline.ts';
import type { ParsedFile } from '../../syntax/parsed-file.ts';
import { commentText } from '../../syntax/slash-comments.ts';

/** A comment about the file or a type may lie above a function too. */
const OTHER_SUBJECT = /^(@(license|file|fileoverview|module|typedef|callback)\b|copyright\b)/im;
/** Tags alone, such as `@internal` or `@param {string} name`, do not say what a function does. */
const DESCRIPTION = /^(?!@)\S|(^|\n)@(description|summary)\s/;

/** Returns the JSDoc comments above a function and its overloads, without their stars. */
export function jsDoc(file: ParsedFile, { preamble = [] }: Definition): string {
  const comments = preamble.map((node) => file.text(node)).filter((text) => text.startsWith('/**'));
  const texts = comments.map((comment) => commentText([comment]));
  return distinct(texts.filter((text) => DESCRIPTION.test(text) && !OTHER_SUBJECT.test(text))).join('\n\n');
}
