// The comments that Go and JavaScript share.

/** A pattern for a comment of either kind. One that is never closed runs to the end of the text. */
export const SLASH_COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))`;

/** Removes the rest of a block comment inside which some lines start. */
export function withoutStartedComment(lines: string): string {
  return lines.replace(/^(?:[ \t]*\*(?:[ \t/].*)?(?:\r?\n|$))+/, '');
}

/** Returns the text of some comments without their markers. Lines keep their indentation relative to each other. */
export function commentText(comments: string[]): string {
  const lines = comments.flatMap((comment) => {
    if (comment.startsWith('//')) return comment.replace(/^\/\/ ?/, '');
    const [first = '', ...rest] = comment.replace(/^\/\*+|\*+\/$/g, '').split(/\r\n?|\n/);
    const bare = rest.map((line) => line.replace(/^\s*\*(?!\*)/, '').trimEnd());
    const margin = Math.min(...bare.filter(Boolean).map((line) => line.search(/\S/)));
    return [first.trim(), ...bare.map((line) => line.slice(margin))];
  });
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
