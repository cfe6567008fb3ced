import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, parseDocument, Scalar } from 'yaml';
import { editYaml } from '../../../dataset/config/edit-yaml.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';

export const CARD_FILE = 'README.md';

export function parseFrontMatter(frontMatter: string): ReturnType<typeof parseDocument> {
  const document = parseDocument(frontMatter);
  const [error] = document.errors;
  if (!error && (document.contents === null || (isMap(document.contents) && !document.contents.flow))) return document;
  const message = `The front matter must be YAML with a key to a line${error ? ` (${error.message.split(' at line')[0]})` : ''}. Mend it.`;
  throw new DatasheetError('bad-input', message, { file: CARD_FILE, line: (error?.linePos?.[0].line ?? 1) + 1 });
}

/**
 * Sets one key, or deletes it if `value` is undefined, by editing the text so that the other keys keep their
 * formatting. A key that already has a plain `value` keeps its own.
 */
export function withKey(frontMatter: string, key: string, value: unknown): string {
  if (isDeepStrictEqual(parseFrontMatter(frontMatter).toJS()?.[key], value)) return frontMatter;
  return editYaml(frontMatter, { path: [key], value }, '1.1');
}

/** The comment after a text that the tool wrote. It has the text, so that an edited one is the user's. */
const toolComment = (text: unknown): string => ` datasheet wrote ${JSON.stringify(text)}`;

/** Returns a value for `withKey` that is marked as the tool's. */
export function toolText(text: string): Scalar {
  return Object.assign(new Scalar(text), { comment: toolComment(text) });
}

/** Whether a key has a text that the user wrote, or edited after the tool did. */
export function hasUserText(frontMatter: string, key: string): boolean {
  const node = parseFrontMatter(frontMatter).get(key, true);
  return isScalar(node) && Boolean(node.value) && node.comment !== toolComment(node.value);
}
