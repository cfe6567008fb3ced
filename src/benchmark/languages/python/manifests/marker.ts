import { normalizedPackageName } from '../package-name.ts';

const variable =
  '(?:python_(?:full_version|version|implementation)|os[._]name|sys[._]platform|implementation_(?:name|version)|' +
  'platform[._](?:version|machine|python_implementation)|platform_(?:release|system)|extra)\\b';
const operand = `${variable}|'[\\w .*+!-]*'|"[\\w .*+!-]*"`;
const comparison = new RegExp(`^(${operand}) *(===|[=!~<>]=|[<>]|\\bnot +in\\b|\\bin\\b) *(${operand})`);

/** Returns the extras that a PEP 508 marker names. */
export function extrasIn(marker: string): string[] {
  const matches = marker.matchAll(/\bextra *== *['"]([^'"]+)|([^'"]+)['"] *== *extra\b/g);
  return [...matches].map((match) => normalizedPackageName(match[1] ?? match[2] ?? ''));
}

/**
 * Decides a PEP 508 marker's comparisons with `extra`, for one extra or for none ('').
 * Returns true or false if that decides the marker, else the rest of it, and undefined if it is invalid.
 */
export function markerFor(marker: string, extra: string): string | boolean | undefined {
  let rest = marker.trim();
  let valid = true;

  function take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(rest);
    if (match) rest = rest.slice(match[0].length).trimStart();
    return match;
  }

  function term(): string | boolean {
    if (take(/^\(/)) {
      const inner = joined('or');
      if (!take(/^\)/)) valid = false;
      return typeof inner === 'string' && / (and|or) /.test(inner) ? `(${inner})` : inner;
    }
    const [, left = '', operator, right = ''] = take(comparison) ?? [];
    if (/^['"]/.test(left) === /^['"]/.test(right)) valid = false;
    if (left !== 'extra' && right !== 'extra') return `${left} ${operator} ${right}`;
    const named = normalizedPackageName((left === 'extra' ? right : left).slice(1, -1));
    return (named === extra) === (operator === '==');
  }

  function joined(word: 'and' | 'or'): string | boolean {
    const parts: (string | boolean)[] = [];
    do parts.push(word === 'or' ? joined('and') : term());
    while (take(new RegExp(`^${word}\\b`)));
    const deciding = word === 'or';
    if (parts.includes(deciding)) return deciding;
    return parts.filter((part) => typeof part === 'string').join(` ${word} `) || !deciding;
  }

  const result = joined('or');
  return valid && rest === '' ? result : undefined;
}
