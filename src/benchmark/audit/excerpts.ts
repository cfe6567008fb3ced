const ANY_ADDRESS = /\[redacted\]|[^\s@]{1,64}?(?:@|%40|&#\w+;)[\w.-]+/;

/** Finds each place at which a record's text occurs in the repository's. `[redacted]` matches any email address. */
export function findExcerpts(text: string, stored: string): { from: number; to: number }[] {
  const [first = '', ...rest] = text.split('[redacted]');
  const address = new RegExp(ANY_ADDRESS, 'y');
  const endOfMatch = (from: number): number | undefined => {
    let at = from + first.length;
    for (const part of rest) {
      address.lastIndex = at;
      const length = address.exec(stored)?.[0].length ?? 0;
      // The pattern also swallows a full stop after the address, so try one character fewer too.
      const end = [at + length, at + length - 1].find((offset) => offset > at && stored.startsWith(part, offset));
      if (end === undefined) return undefined;
      at = end + part.length;
    }
    return at;
  };
  const found: { from: number; to: number }[] = [];
  for (let from = stored.indexOf(first); from !== -1; ) {
    const to = endOfMatch(from);
    if (to !== undefined) found.push({ from, to });
    from = from < stored.length ? stored.indexOf(first, from + 1) : -1;
  }
  return found;
}
