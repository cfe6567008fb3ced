import type { ScoreRow } from '../../benchmark/score/rows.ts';
import type { Score } from '../../benchmark/score/score.ts';
import { withCommas } from '../../dataset/text/phrases.ts';
import { intervalOf, percent, points } from './phrases.ts';

/** A table's cells for one row, by their columns' headings. */
type Cells = Record<string, string | number>;

/** Formats the rates, and then any repeats and any comparison. Each table is followed by an empty line. */
export function tablesOf(score: Score): string[] {
  const rates = (row: ScoreRow): Cells => ({
    Solved: row.solved,
    'Out of': row.records,
    Rate: percent(row.rate),
    '95% interval': intervalOf(row, percent) ?? '—',
    ...(score.lists && { Precision: percent(row.precision), Recall: percent(row.recall) }),
    ...(score.skipped > 0 && { Skipped: row.skipped }),
  });
  return [
    ...table(score, score.lists ? 'Questions' : 'Records', rates),
    ...table(score, `In ${score.rows[0]?.repeats?.runs} runs`, repeatCells),
    ...table(score, 'Against the other', comparisonCells),
  ];
}

function repeatCells({ repeats }: ScoreRow): Cells | undefined {
  if (!repeats) return undefined;
  const { runs, always, ever, unstable, meanRate, passAtK } = repeats;
  const shown = [...[2, 5, 10].filter((k) => k < runs), runs].map((k) => [`pass@${k}`, percent(passAtK[k])]);
  return {
    Always: always,
    Ever: ever,
    Unstable: unstable,
    'Mean rate': percent(meanRate),
    ...Object.fromEntries(shown),
  };
}

function comparisonCells({ against }: ScoreRow): Cells | undefined {
  return (
    against && {
      Both: against.both,
      'Only this': against.onlyThis,
      'Only other': against.onlyOther,
      'Out of': against.records,
      Difference: points(against.difference),
      '95% interval': intervalOf(against, points) ?? '—',
    }
  );
}

/** Formats a line for each row of the score and of its groups. Returns no lines if the rows have no such cells. */
function table(
  { rows, by = [], filter }: Score,
  title: string,
  cellsOf: (row: ScoreRow) => Cells | undefined,
): string[] {
  const first = rows[0] && cellsOf(rows[0]);
  if (!first) return [];
  const labels: Record<ScoreRow['name'], string> = {
    all: filter.where ? 'all that match' : 'all',
    clean: 'unflagged',
    since: `since ${filter.since}`,
    cleanSince: `unflagged, since ${filter.since}`,
  };
  const lineOf = (label: string, row: ScoreRow): string[] => [
    label,
    ...Object.values(cellsOf(row) ?? {}).map(withCommas),
  ];
  return aligned([
    [title, ...Object.keys(first)],
    ...rows.map((row) => lineOf(labels[row.name], row)),
    ...by.flatMap(({ value, rows: own }, index) => [
      ...(index === 0 || rows.length > 1 ? [[]] : []),
      ...own
        .filter(({ records, skipped }) => records + skipped > 0)
        .map((row) => lineOf(`${value ?? '(none)'}${row.name === 'all' ? '' : `: ${labels[row.name]}`}`, row)),
    ]),
    [],
  ]);
}

function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join('  '),
  );
}
