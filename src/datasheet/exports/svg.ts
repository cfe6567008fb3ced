import { MARKER } from '../../dataset/config/output-files.ts';
import { oneLine } from '../render/markdown/inline.ts';

/** Mid-tone colours that are legible on both of GitHub's themes, since the charts have no background. */
export const INK = '#737d87';
export const BLUE = '#3b82d9';
export const WIDTH = 640;

type Attributes = Record<string, string | number | undefined>;

function escaped(text: string): string {
  return oneLine(text).replace(/[&<>"\uFFFE\uFFFF]/g, (character) =>
    character > '~' ? '' : `&#${character.charCodeAt(0)};`,
  );
}

export function element(name: string, attributes: Attributes, text?: string): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${typeof value === 'number' ? Math.round(value * 10) / 10 : escaped(value)}"`,
  );
  return `<${name}${written.join('')}${text === undefined ? '/>' : `>${escaped(text)}</${name}>`}`;
}

export function label(x: number, y: number, text: string, anchor?: 'middle' | 'end'): string {
  return element('text', { x, y, 'text-anchor': anchor }, text);
}

/** Draws a faint horizontal line across the plot, labelled on the left. */
export function gridLine(y: number, left: number, text: string): string[] {
  return [
    element('line', { x1: left, x2: WIDTH - 16, y1: y, y2: y, stroke: INK, 'stroke-opacity': '0.25' }),
    label(left - 8, y + 4, text, 'end'),
  ];
}

/** Wraps shapes in a self-contained SVG document, which uses no scripts or external fonts. */
export function svg(height: number, title: string, alt: string, shapes: string[]): string {
  const size = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"`;
  return [
    `<!-- ${MARKER}. Do not edit. -->`,
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK}">`,
    ...[
      element('title', {}, alt),
      element('text', { x: 0, y: 16, 'font-size': 15, 'font-weight': 600 }, title),
      ...shapes,
    ].map((shape) => `  ${shape}`),
    '</svg>\n',
  ].join('\n');
}
