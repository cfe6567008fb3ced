import type { Entry } from './record.ts';

/**
 * Returns the value of the last column of an id that is joined from several, such as `101` for `Cli/101`. Users name
 * a record by it too, which is clear wherever only one project has that value.
 */
export function bareId({ role: { id }, columns: { id: columns = [] }, fields }: Entry): string | undefined {
  if (columns.length < 2) return undefined;
  const value = String(fields[columns.at(-1) ?? '']).trim();
  return id?.endsWith(`/${value}`) ? value : undefined;
}
