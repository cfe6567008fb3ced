import type { Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { parseMarkdown } from '../../render/markdown/document.ts';
import { fillSlots } from '../../render/markdown/fill-slots.ts';
import type { Renderer } from '../../render/renderer.ts';

/** Some of the maintainer's prose, under a heading or after a bold lead-in. */
export interface Passage {
  title: string;
  text: string;
}

/** Renders answers.md without the built-in blocks that it includes, and splits the result into passages. */
export function answerPassages(renderer: Renderer): Passage[] {
  const { answers } = renderer.templates;
  if (!answers) return [];
  const engine = renderer.proseEngine();
  const root = parseMarkdown(engine.run(answers));
  fillSlots(root, engine.slots);
  return passagesOf(root);
}

/**
 * Splits a document into passages. A heading's passage runs to the next heading of the same or a higher level; a bold
 * lead-in's passage is the rest of its paragraph.
 */
function passagesOf({ children }: Root): Passage[] {
  const passages = children.flatMap((node, index): Passage[] => {
    if (node.type === 'heading' && node.depth > 1) {
      const rest = children.slice(index + 1);
      const end = rest.findIndex((other) => other.type === 'heading' && other.depth <= node.depth);
      const texts = rest.slice(0, end === -1 ? undefined : end).map(proseOf);
      return [{ title: textOf(node), text: texts.join(' ') }];
    }
    const [lead, ...rest] = node.type === 'paragraph' ? node.children : [];
    return lead?.type === 'strong' ? [{ title: textOf(lead), text: textOf(rest) }] : [];
  });
  return passages
    .map(({ title, text }) => ({ title, text: text.replace(/\s+/g, ' ').trim() }))
    .filter(({ text }) => text !== '');
}

function proseOf(node: RootContent): string {
  if (node.type === 'paragraph') return textOf(node, { includeHtml: false });
  return node.type === 'list' || node.type === 'listItem' || node.type === 'blockquote'
    ? node.children.map(proseOf).join(' ')
    : '';
}
