import { Option } from 'commander';

/** If `--where` is given several times, a record must match every expression. */
export const WHERE_FLAG = new Option(
  '--where <expr>',
  'only the records for which this CEL expression is true',
).argParser((expression, earlier) => (earlier ? `(${earlier}) && (${expression})` : expression));

/** The flags by which `figures` and `explain` choose records. */
export const FILTER_FLAGS = [
  WHERE_FLAG,
  new Option('--since <date>', 'only the records of this day or later'),
  new Option('--until <date>', 'only the records of this day or earlier'),
];
