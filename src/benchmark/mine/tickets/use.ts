import type { Config } from '../../../dataset/config/config.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { readTickets, type Ticket } from './read.ts';

/** Reads the export, if there is one: as `tickets` to make label records of, or as `reports` for tested records' statements. */
export async function ticketsToUse(
  root: string,
  { tickets: file, tested }: { tickets?: string; tested?: boolean },
  config: Config,
  projectCount: number,
): Promise<{ tickets?: Ticket[]; reports?: Ticket[] }> {
  if (file === undefined) return {};
  const tickets = await readTickets(root, file, config);
  if (!tested) return { tickets };
  if (projectCount > 1 && tickets.some(({ id }) => /^\d+$/.test(id))) {
    const message =
      "These tickets have bare numbers, so one project's record could get another's ticket. Name the one project that they belong to: `datasheet mine OWNER/NAME --tickets FILE --tested`.";
    throw new DatasheetError('bad-input', message, { file });
  }
  return { reports: tickets };
}
