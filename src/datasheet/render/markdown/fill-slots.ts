import type { Nodes, Parent, PhrasingContent, Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { parseDocument, visit } from 'yaml';
import { STORED_FILES } from '../../../dataset/config/stored-files.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { code, isWebUrl, oneLine, plain, text, tidy } from './inline.ts';
import { hasToken, type Slot, type Slots } from './slots.ts';

/**
 * Replaces each token in a parsed document with its value, in a form that is safe for the kind of node that contains
 * it.
 */
export function fillSlots(root: Root, slots: Slots): void {
  const asText = ({ value }: Slot): string => oneLine(typeof value === 'string' ? value : textOf(value.nodes));
  const fillAsText = (value: string): string =>
    slots
      .split(value)
      .map((part) => (typeof part === 'string' ? part : asText(part)))
      .join('');

  const refuse = (value: string, why: string): never => {
    throw new DatasheetError('bad-template', why, slots.split(value).find((part) => typeof part !== 'string')?.place);
  };

  function inlineNodesFor(part: string | Slot, parent: Nodes, isInLink: boolean): RootContent[] {
    if (typeof part === 'string') return [text(part)];
    if (isInLink) return [text(asText(part))];
    if (typeof part.value === 'string') return plain(part.value);
    const block = part.value.nodes.find(isBlock);
    if (block && parent.type !== 'paragraph') {
      const kind = block.type === 'table' ? 'table' : 'code block';
      throw new DatasheetError('bad-template', `A ${kind} cannot go here. Give it a paragraph of its own.`, part.place);
    }
    return part.value.nodes;
  }

  function fill(node: RootContent, parent: Nodes, isInLink: boolean): RootContent[] {
    if ('children' in node) fillChildren(node, isInLink || node.type === 'link' || node.type === 'linkReference');
    if (node.type === 'paragraph') return liftBlocks(node.children);
    if (node.type === 'text') return slots.split(node.value).flatMap((part) => inlineNodesFor(part, parent, isInLink));
    if (node.type === 'inlineCode' && hasToken(node.value)) return code(fillAsText(node.value));
    if (node.type === 'html' && hasToken(node.value)) {
      refuse(
        node.value,
        'A value cannot go inside raw HTML, where it could become markup. Use Markdown, or leave a blank line between the tag and the value.',
      );
    }
    if (node.type === 'yaml' && hasToken(node.value)) node.value = fillFrontMatter(node.value, fillAsText);
    if ('url' in node && hasToken(node.url) && !isSafeTarget(node.url, fillAsText(node.url))) {
      if (node.type === 'definition')
        refuse(node.url, 'This value is not an http or https URL, so it cannot be a link target.');
      return plain(node.type === 'link' ? textOf(node) : fillAsText((node.type === 'image' && node.alt) || ''));
    }
    for (const [key, value] of Object.entries(node)) {
      if (typeof value === 'string' && hasToken(value)) Object.assign(node, { [key]: fillAsText(value) });
    }
    return [node];
  }

  function fillChildren(parent: Nodes & Parent, isInLink: boolean): void {
    const children: RootContent[] = parent.children;
    parent.children = tidy(children.flatMap((child) => fill(child, parent, isInLink)));
  }

  fillChildren(root, false);
}

/**
 * A link target that contains a value is safe if the template fixes its start, as with `mailto:` or `./`, or if the
 * result is a web URL.
 */
function isSafeTarget(template: string, filled: string): boolean {
  return /^[^\uFDD0]*[:/#]/.test(template) || isWebUrl(filled);
}

function isBlock({ type }: RootContent): boolean {
  return type === 'table' || type === 'code';
}

/** Splits a paragraph around any tables and code blocks that were printed in it, because it cannot contain them. */
function liftBlocks(children: RootContent[]): RootContent[] {
  const blocks: RootContent[] = [];
  let inlineNodes: PhrasingContent[] = [];
  const endParagraph = (): void => {
    const [first, last] = [inlineNodes[0], inlineNodes.at(-1)];
    if (first?.type === 'text') first.value = first.value.trimStart();
    if (last?.type === 'text') last.value = last.value.trimEnd();
    if (tidy(inlineNodes).length > 0) blocks.push({ type: 'paragraph', children: tidy(inlineNodes) });
    inlineNodes = [];
  };
  for (const child of children) {
    if (isBlock(child)) {
      endParagraph();
      blocks.push(child);
    } else inlineNodes.push(child as PhrasingContent);
  }
  endParagraph();
  return blocks;
}

function fillFrontMatter(source: string, fillAsText: (value: string) => string): string {
  const document = parseDocument(source);
  const [error] = document.errors;
  if (error)
    throw new DatasheetError('bad-template', `The front matter is not valid YAML: ${error.message.split('\n')[0]}`, {
      file: STORED_FILES.answers,
      line: 1,
    });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string') node.value = fillAsText(node.value);
    },
  });
  return fillAsText(document.toString({ lineWidth: 0 }).trimEnd());
}
