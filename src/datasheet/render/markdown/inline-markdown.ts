import type { Link, PhrasingContent } from 'mdast';
import { parseMarkdown } from './document.ts';
import { code, isWebUrl, oneLine, plain, text, tidy, withEndSpaces } from './inline.ts';

/** A line that starts with a word is a paragraph, even if `#`, `-` or `<div>` comes next. */
const LEAD = 'x ';

/**
 * Makes nodes from one line of Markdown. Emphasis, code and links to web or relative targets are kept. Anything else,
 * such as raw HTML or an image, is displayed as it was written.
 */
export function inlineMarkdown(markdown: string): PhrasingContent[] {
  const source = LEAD + oneLine(markdown);
  const [paragraph] = parseMarkdown(source).children;
  if (paragraph?.type !== 'paragraph') return plain(markdown);
  const [first] = paragraph.children;
  if (first?.type === 'text') first.value = first.value.slice(LEAD.length);

  function keepSafe(nodes: PhrasingContent[], isInLink: boolean): PhrasingContent[] {
    const literal = (value: string): PhrasingContent[] => literalText(value, isInLink);
    const safe = nodes.flatMap((node): PhrasingContent[] => {
      if (node.type === 'text') return literal(node.value);
      if (node.type === 'inlineCode') return node.value.includes('<!--') ? literal(node.value) : code(node.value);
      if (node.type === 'emphasis' || node.type === 'strong' || node.type === 'delete')
        return [{ type: node.type, children: keepSafe(node.children, isInLink) }];
      if (node.type === 'link' && !isInLink && isSafeTarget(node.url))
        return [{ type: 'link', url: encodeTarget(node), children: keepSafe(node.children, true) }];
      if (!node.position) return 'children' in node ? keepSafe(node.children, isInLink) : [];
      return literal(source.slice(node.position.start.offset, node.position.end.offset));
    });
    return tidy(safe);
  }
  return keepSafe(paragraph.children, false);
}

/**
 * Displays a part of a line literally, with the spaces at its ends. The start of a comment is kept out of code spans,
 * where it could not be escaped, and would be taken for an `embed` marker.
 */
function literalText(value: string, isInLink: boolean): PhrasingContent[] {
  return value.split(/(<!--)/).flatMap((part) => withEndSpaces(part, isInLink ? [text(oneLine(part))] : plain(part)));
}

/** A relative target has no scheme, and does not start with `//`, which names another host. */
function isSafeTarget(url: string): boolean {
  return url === oneLine(url) && (isWebUrl(url) || !/^(?:[^/?#]*:|[/\\]{2}|$)/.test(url));
}

function encodeTarget({ url }: Link): string {
  return url.replace(/[ <>|`{}\\]/g, encodeURIComponent);
}
