import type { Root } from 'mdast';
import { visit } from 'unist-util-visit';
import { type Span, spanOf } from '../statements.ts';

/** A number in the message of a shields.io badge. */
export interface BadgeNumber extends Span {
  /** The image, the `<img>` tag or the link definition that holds the badge's URL. */
  host: Span;
  /** The text of the URL just before the number, which tells the number from any other in the URL. */
  lead: string;
  label: string;
  phrase: string;
}

/** A message that starts with a number, such as `1%2C200_tasks`. */
const NUMBER = '(?<number>\\d+(?:(?:[,.]|%2C)\\d+)*(?:[kKMB](?![a-z]))?)(?<phrase>(?:(?:%20|_)[^-&?\\s)"\']*)?)';
/** Both forms of a static badge: `/badge/LABEL-MESSAGE-COLOR`, where `--` is a dash, and `?label=…&message=…`. */
const BADGES = [
  `shields\\.io(?<lead>/badge/(?:(?<label>(?:[^-\\s?)"']|--)*)-)?)${NUMBER}-(?!-)`,
  `shields\\.io/static/v1\\?(?=\\S*?\\blabel=(?<label>[^&\\s)"']*))\\S*?(?<lead>\\bmessage=)${NUMBER}(?=[&)"'\\s]|$)`,
].map((pattern) => new RegExp(pattern, 'd'));

export function badgeNumbers(root: Root, markdown: string): BadgeNumber[] {
  const hosts: Span[] = [];
  visit(root, (node) => {
    const { start, end } = spanOf(node);
    if (node.type === 'image' || node.type === 'definition') hosts.push({ start, end });
    if (node.type !== 'html') return;
    for (const { index, 0: tag } of markdown.slice(start, end).matchAll(/<!--[\s\S]*?-->|<img\b[^>]*>/gi))
      if (!tag.startsWith('<!--')) hosts.push({ start: start + index, end: start + index + tag.length });
  });
  return hosts.flatMap((host) =>
    BADGES.flatMap((pattern) => {
      const match = pattern.exec(markdown.slice(host.start, host.end));
      if (!match) return [];
      const { lead = '', label = '', phrase = '' } = match.groups ?? {};
      const [start = 0, end = 0] = match.indices?.groups?.number ?? [];
      const span = { start: host.start + start, end: host.start + end };
      return { ...span, host, lead, label: shownText(label), phrase: shownText(phrase) };
    }),
  );
}

function shownText(urlPart: string): string {
  return (new URLSearchParams(`text=${urlPart}`).get('text') ?? '').replaceAll('_', ' ').replaceAll('--', '-').trim();
}
