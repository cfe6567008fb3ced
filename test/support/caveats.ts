export const caveatsOf = (folder) =>
  folder
    .read('caveats.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
