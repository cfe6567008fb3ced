// Decides which column of a results table says whether a record was solved. A column is taken unasked only if its
// meaning is certain: `status: success` may say only that the run ended, and an `exit_code` of 0 is a success.

import { normalizedName, type Value } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { didYouMean, listed, quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';

export interface OutcomeColumn {
  name: string;
  /** The one value that means "solved". Without it, the column's values are read as words such as true and false. */
  solvedValue?: string;
}

const SOLVED_NAME = /^(is|was)?(re)?solved$/;
const PASSED_NAME = /^(is|was)?(pass|passed|pass@1|correct|fixed)$/;
/** Names that leave the meaning to the column's values. */
const NEUTRAL_NAME = /^(status|result|outcome|verdict|value)$/;
/** A column with such a name may be the outcome too, or may show that `passed` is a count of tests. */
const RIVAL_NAME = /solved|pass|correct|fixed|fail|tests|total$/;
/** In a column with such a name, 1 or true may well mean "not solved". */
const NEGATIVE_NAME = /fail|err|timeout|timedout|skip|wrong|incorrect|crash|exit|code$|^rc$|^(is)?(un|not)[a-z]+ed$/;

/** The words that speak of the task itself, whatever their column is called. */
const OWN_MEANING = /^(pass(ed)?|fail(ed)?|(un|not)?((re)?solved|fixed)|resolved(full|no|partial)|(in)?correct)$/;
// Spreadsheets save true and false in their user's language.
const SOLVED =
  /^(1([.,]0+)?|true|t|yes|y|pass(ed)?|(re)?solved|resolvedfull|fixed|correct|success(ful)?|ok|wahr|vrai|verdadero|vero|✓|✔|✅)$/;
const UNSOLVED =
  /^(0([.,]0+)?|false|f|no|n|fail(ed|ure)?|(un|not)(re)?solved|resolved(no|partial)|(un|not)fixed|incorrect|wrong|error|timeout|timedout|emptypatch|falsch|faux|falso|✗|✘|❌)$/;
const EMPTY = /^(|null|none|na|n\/a|nan)$/;

/** Returns the column whose meaning is certain, if there is one. `names` are all the columns but the id's. */
export function findOutcomeColumn(
  names: string[],
  valuesOf: (name: string) => (Value | undefined)[],
): OutcomeColumn | undefined {
  const named = (pattern: RegExp): string[] => names.filter((name) => pattern.test(normalizedName(name)));
  const explainsItself = (name: string): boolean => {
    const words = valuesOf(name).map(wordOf);
    const isClear = (word: string): boolean => OWN_MEANING.test(word);
    return words.some(isClear) && words.filter((word) => SOLVED.test(word)).every(isClear);
  };

  const [solved, rivals] = [named(SOLVED_NAME), named(RIVAL_NAME)];
  const [name, ...others] = [solved, rivals].find((found) => found.length > 0) ?? named(NEUTRAL_NAME);
  const isOnly = name !== undefined && others.length === 0;
  if (isOnly && (rivals.length === 0 ? explainsItself(name) : solved.length > 0 || named(PASSED_NAME).length > 0))
    return { name };
  return undefined;
}

export function uncertainOutcome(names: string[], position: Position): DatasheetError {
  return new DatasheetError(
    'bad-input',
    `It is not certain that ${columnList(names, 'or')} says whether a record was solved. Choose the column with \`--outcome COLUMN\`, or give its value for a solved record too, as in \`--outcome exit_code=0\`.`,
    position,
  );
}

/** Reads `--outcome`, which is `COLUMN` or `COLUMN=VALUE`. */
export function chosenOutcomeColumn(choice: string, names: string[], position: Position): OutcomeColumn {
  const [name = '', ...value] = names.includes(choice) ? [choice] : choice.split('=');
  const refuse = (problem: string): DatasheetError =>
    new DatasheetError('bad-usage', `\`--outcome\`: ${problem}`, position);
  if (!names.includes(name)) {
    const others = names.length > 0 ? `Beside the ids, it has ${columnList(names)}.` : 'It has only ids.';
    throw refuse(`the file has no column ${quoted(name)}.${didYouMean(name, names) || ` ${others}`}`);
  }
  if (value.length > 0) return { name, solvedValue: value.join('=') };
  if (!NEGATIVE_NAME.test(normalizedName(name))) return { name };
  throw refuse(`say which value of ${quoted(name)} means that a record was solved, as in \`--outcome ${name}=0\`.`);
}

/** Returns whether a cell says that its record was solved, or undefined if it is empty. */
export function readOutcome(
  value: Value | undefined,
  { name, solvedValue }: OutcomeColumn,
  position: Position,
): boolean | undefined {
  const word = wordOf(value);
  if (solvedValue !== undefined && isSameWord(word, wordOf(solvedValue))) return true;
  if (isEmptyCell(value)) return undefined;
  if (solvedValue !== undefined) return false;
  if (SOLVED.test(word) || UNSOLVED.test(word)) return SOLVED.test(word);
  const message = `${quoted(name)} is ${quoted(textOf(value))}, which does not say whether the record was solved. Write true or false, or give the value of a solved record with \`--outcome COLUMN=VALUE\`.`;
  throw new DatasheetError('bad-input', message, position);
}

export function isEmptyCell(value: Value | undefined): boolean {
  return EMPTY.test(wordOf(value));
}

export function columnList(names: string[], joiner = 'and'): string {
  return listed(names.map(quoted), { limit: 12, joiner });
}

function isSameWord(a: string, b: string): boolean {
  return a === b || (a !== '' && b !== '' && Number(a) === Number(b));
}

function textOf(value: Value | undefined): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
}

function wordOf(value: Value | undefined): string {
  const text = textOf(value).trim();
  return /^-\d/.test(text) ? text : normalizedName(text);
}
