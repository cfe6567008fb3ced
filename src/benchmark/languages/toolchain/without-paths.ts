/** Strips absolute folders from a message, since it may be committed in verdicts.jsonl. */
export function withoutPaths(message: string, tree: string): string {
  return message.replaceAll(`${tree}/`, '').replace(/(?<=^|[\s('"`])\/[\w./-]+\//g, '');
}
