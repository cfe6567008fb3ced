import { Option } from 'commander';

/** Makes the flag `--where`. If it is given several times, a record must match every expression. */
export function whereFlag(): Option {
  return new Option('--where <expr>', 'only the records for which this CEL expression is true').argParser(
    (expression, earlier) => (earlier ? `(${earlier}) && (${expression})` : expression),
  );
}

/** Makes the flags by which `figures` and `explain` choose records. */
export function filterFlags(): Option[] {
  return [
    whereFlag(),
    new Option('--since <date>', 'only the records of this day or later'),
    new Option('--until <date>', 'only the records of this day or earlier'),
  ];
}
