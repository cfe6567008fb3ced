import { counted, listed, quoted } from '../../dataset/text/phrases.ts';
import type { ListedPage } from '../../datasheet/init/init.ts';

/** Lists what `init --adopt` did to each page, and what it left for the user. */
export function adoptionLines(pages: ListedPage[]): string[] {
  const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? ['', heading, ...lines] : []);
  const linesOf = <Item extends { line: number }>(
    items: (page: ListedPage) => Item[],
    describe: (item: Item) => string,
  ): string[] => pages.flatMap((page) => items(page).map((item) => `  ${page.file}:${item.line}  ${describe(item)}`));

  const placed = linesOf(
    (page) => page.placed,
    ({ text, figure }) => `${text}  is now ${figure}`,
  );
  const tables = linesOf(
    (page) => page.tables,
    ({ figure, typedColumns }) =>
      `has the rows of ${figure}.${typedColumns.length > 0 ? `  No figure gives ${listed(typedColumns.map(quoted))}, so those cells stay as you typed them.` : ''}`,
  );
  const unplaced = linesOf(
    (page) => page.unplaced,
    ({ text, candidates: [likeliest, ...others] }) =>
      likeliest ? `${text}  could be ${likeliest}${others.length > 0 ? ', among others' : ''}` : text,
  );
  const history = [...new Set(pages.flatMap(({ file, history }) => history.map(({ line }) => `${file}:${line}`)))];
  const custom = [...new Set(pages.flatMap((page) => Object.keys(page.custom)))].map((name) => `custom.${name}`);
  const omit = pages.flatMap((page) => page.omit);
  const isUnchanged = (page: ListedPage): boolean => page.placed.length + page.tables.length === 0;
  return [
    ...(custom.length > 0 ? [`Added ${listed(custom)} to datasheet.yaml.`] : []),
    ...pages.flatMap(({ original }) => (original ? `Kept the original as ${original}.` : [])),
    ...pages.filter(isUnchanged).map(({ file }) => `Nothing that is typed in ${file} is clearly a figure.`),
    ...section(
      `Replaced ${counted(placed.length, 'number or date', 'numbers and dates')} with figures. Undo any that matched by chance.`,
      placed,
    ),
    ...section(`Made ${counted(tables.length, 'table')} live:`, tables),
    ...section('These could not be placed. Name a figure for each, or mark it with `historical`:', unplaced),
    ...section(
      'These lines tell of the past, so their numbers stay:',
      history.length > 0 ? [`  ${listed(history, { limit: 8 })}`] : [],
    ),
    ...section(
      'Your text covers these built-in blocks, so they are under `omit` in datasheet.yaml:',
      omit.length > 0 ? [`  ${omit.join(', ')}`] : [],
    ),
    ...section(
      'A conclusion, such as "no project dominates", does not follow the figures.',
      placed.length > 0 ? ['Move each to `claims` in datasheet.yaml, where a condition keeps it true.'] : [],
    ),
  ];
}
