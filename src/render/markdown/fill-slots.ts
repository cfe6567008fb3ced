import type { Nodes, Parent, PhrasingContent, Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { parseDocument, visit } from 'yaml';
import { DatasheetError } from '../../model/failure.ts';
import { code, isWebUrl, oneLine, plain, text, tidy } from './inline.ts';
import { hasToken, type Slot, type Slots } from './slots.ts';

/** Replaces each token in a parsed document, by the rule for the kind of node that it stands in. */
export function fillSlots(root: Root, slots: Slots): void {
  const asText = ({ value }: Slot): string => oneLine(typeof value === 'string' ? value : textOf(value.nodes));
  const flat = (value: string): string =>
    slots
      .split(value)
      .map((part) => (typeof part === 'string' ? part : asText(part)))
      .join('');

  const refuse = (value: string, why: string): never => {
    throw new DatasheetError('bad-template', why, slots.split(value).find((part) => typeof part !== 'string')?.place);
  };

  function phrase(part: string | Slot, parent: Nodes, isInLink: boolean): RootContent[] {
    if (typeof part === 'string') return [text(part)];
    if (isInLink) return [text(asText(part))];
    if (typeof part.value === 'string') return plain(part.value);
    if (parent.type !== 'paragraph' && part.value.nodes.some(({ type }) => type === 'table')) {
      throw new DatasheetError('bad-template', 'A table cannot go here. Give it a paragraph of its own.', part.place);
    }
    return part.value.nodes;
  }

  function fill(node: RootContent, parent: Nodes, isInLink: boolean): RootContent[] {
    if ('children' in node) fillChildren(node, isInLink || node.type === 'link' || node.type === 'linkReference');
    if (node.type === 'paragraph') return liftTables(node.children);
    if (node.type === 'text') return slots.split(node.value).flatMap((part) => phrase(part, parent, isInLink));
    if (node.type === 'inlineCode' && hasToken(node.value)) return code(flat(node.value));
    if (node.type === 'html' && hasToken(node.value)) {
      refuse(
        node.value,
        'A value cannot go inside raw HTML, where it could become markup. Use Markdown, or leave a blank line between the tag and the value.',
      );
    }
    if (node.type === 'yaml' && hasToken(node.value)) node.value = fillFrontMatter(node.value, flat);
    if ('url' in node && hasToken(node.url) && !isSafeTarget(node.url, flat(node.url))) {
      if (node.type === 'definition')
        refuse(node.url, 'This value is not an http or https URL, so it cannot be a link target.');
      return plain(node.type === 'link' ? textOf(node) : flat((node.type === 'image' && node.alt) || ''));
    }
    for (const [key, value] of Object.entries(node)) {
      if (typeof value === 'string' && hasToken(value)) Object.assign(node, { [key]: flat(value) });
    }
    return [node];
  }

  function fillChildren(parent: Nodes & Parent, isInLink: boolean): void {
    const children: RootContent[] = parent.children;
    parent.children = tidy(children.flatMap((child) => fill(child, parent, isInLink)));
  }

  fillChildren(root, false);
}

/** A value may finish a target whose kind the template has settled, such as `mailto:` or `./`, or be a web URL. */
function isSafeTarget(template: string, filled: string): boolean {
  return /^[^\uFDD0]*[:/#]/.test(template) || isWebUrl(filled);
}

/** A table is printed inside a paragraph, and must stand beside it. */
function liftTables(children: RootContent[]): RootContent[] {
  const blocks: RootContent[] = [];
  let run: PhrasingContent[] = [];
  const endParagraph = (): void => {
    const [first, last] = [run[0], run.at(-1)];
    if (first?.type === 'text') first.value = first.value.trimStart();
    if (last?.type === 'text') last.value = last.value.trimEnd();
    if (tidy(run).length > 0) blocks.push({ type: 'paragraph', children: tidy(run) });
    run = [];
  };
  for (const child of children) {
    if (child.type === 'table') endParagraph();
    (child.type === 'table' ? blocks : run).push(child as PhrasingContent);
  }
  endParagraph();
  return blocks;
}

function fillFrontMatter(source: string, flat: (value: string) => string): string {
  const document = parseDocument(source);
  const [error] = document.errors;
  if (error)
    throw new DatasheetError('bad-template', `The front matter is not valid YAML: ${error.message.split('\n')[0]}`, {
      file: 'answers.md',
      line: 1,
    });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string') node.value = flat(node.value);
    },
  });
  return flat(document.toString({ lineWidth: 0 }).trimEnd());
}
