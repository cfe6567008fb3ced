import { DatasheetError } from '../text/failure.ts';
import { quoted } from '../text/phrases.ts';
import type { Position } from '../text/position.ts';
import type { DateProblem } from './dates.ts';
import type { Binding } from './layout.ts';

/**
 * Thrown for a date that cannot be read. If it `needs` an order of day and month, other dates in the corpus may supply
 * it.
 */
export class UnreadableDateError extends DatasheetError {
  readonly needs: DateProblem['needs'];
  readonly text: string;
  readonly role: Binding['role'];

  constructor(text: string, { needs }: DateProblem, { role, from }: Binding, position: Position) {
    const date = `The date ${quoted(text)} in ${quoted(from.join(', '))}`;
    const messages = {
      order: `${date} could be read with day and month swapped, and no other date settles it. Set \`dates.order\` to dmy, mdy or ymd in datasheet.yaml.`,
      serial: `${date} looks like a spreadsheet's serial number. If it is, set \`dates.serial\` to 1900 in datasheet.yaml, or to 1904 for an old Mac workbook.`,
      none: `${date} cannot be read. Write it as 2026-08-19 or leave it empty; or check \`dates.order\`, or set \`roles.${role}\` to another column or to false.`,
    };
    super('bad-input', messages[needs ?? 'none'], position);
    this.needs = needs;
    this.text = text;
    this.role = role;
  }
}
