import { byNumberOrText, distinct } from '../../../dataset/text/order.ts';
import type { Commit, History } from '../../../dataset/upstream/history.ts';
import { cleanMessage, REDACTED } from '../../../dataset/upstream/message.ts';
import { type HistoryStep, revertedWork } from '../../../dataset/upstream/reverts.ts';
import { mentionFinder } from './mentions.ts';
import { mergeMessage, withoutCoveringMerges } from './merges.ts';
import type { Ticket } from './read.ts';

export interface TicketMatch {
  ticket: Ticket;
  /** The ticket's title, without people's names and addresses. */
  title: string;
  /** The commits that mention the ticket, oldest first. */
  commits: Commit[];
  /** The files that those commits changed, sorted. A renamed file is listed under its new path. */
  paths: string[];
  /** Whether the default branch has since undone the ticket's change. */
  isReverted: boolean;
}

const COMMITS_AT_ONCE = 5000;

/**
 * Finds each ticket's commits on the default branch, and leaves out the tickets that changed no file. `since`, a UTC
 * day, keeps those whose last commit is on or after it. With `project`, `OWNER/NAME#12` and links to that project's
 * issues are mentions too. The result is in the order of the last commits, and then of the ids.
 */
export async function matchTickets(
  history: History,
  tickets: Ticket[],
  since?: string,
  project?: string,
): Promise<TicketMatch[]> {
  const head = await history.head();
  if (!head) return [];
  const graph = await history.graph([head.id]);
  const ids = [...graph.keys()];
  const mentionedIn = mentionFinder(tickets, project);
  const mentions = new Map(tickets.map((ticket): [Ticket, Commit[]] => [ticket, []]));
  /** Each commit's time, raised to that of its parents, so that a wrong clock cannot put it before them. */
  const times = new Map<string, number>();
  for (let start = 0; start < ids.length; start += COMMITS_AT_ONCE) {
    for (const commit of await Promise.all(ids.slice(start, start + COMMITS_AT_ONCE).map((id) => history.commit(id)))) {
      if (!commit) continue;
      times.set(commit.id, Math.max(committedAt(commit), ...commit.parents.map((id) => times.get(id) ?? 0)));
      const message = commit.parents.length > 1 ? mergeMessage(commit) : commit.message;
      for (const ticket of mentionedIn(message)) mentions.get(ticket)?.push(commit);
    }
  }

  const places = new Map(ids.map((id, place) => [id, place]));
  const byAge = ({ id: a }: Commit, { id: b }: Commit): number =>
    (times.get(a) ?? 0) - (times.get(b) ?? 0) || (places.get(a) ?? 0) - (places.get(b) ?? 0);
  const earliest = since === undefined ? -Infinity : Date.parse(since) / 1000;
  const found = [...mentions].flatMap(([ticket, all]) => {
    const commits = withoutCoveringMerges(all, graph, places).sort(byAge);
    const last = commits.at(-1);
    return last && committedAt(last) >= earliest ? { ticket, commits, last } : [];
  });
  found.sort((a, b) => byAge(a.last, b.last) || byNumberOrText(a.ticket.id, b.ticket.id));

  const changes = await history.changes(found.flatMap(({ commits }) => commits));
  const pathsOf = ({ id }: Commit): string[] => {
    const { files = [], missing } = changes.get(id) ?? {};
    if (missing) throw missing;
    return files.map(({ from = '', to = from }) => to);
  };
  const stepsOf = (commits: Commit[]): HistoryStep[] =>
    commits.map((commit) => ({ commit, ...changes.get(commit.id) }));
  const reverted = new Set(
    await revertedWork(history, new Map(found.map(({ ticket, commits }) => [ticket, stepsOf(commits)]))),
  );
  const withoutNames = await history.nameRedactor();
  return found
    .map(({ ticket, commits }) => ({
      ticket,
      title: cleanMessage(ticket.title, withoutNames) || REDACTED,
      commits,
      paths: distinct(commits.flatMap(pathsOf)),
      isReverted: reverted.has(ticket),
    }))
    .filter(({ paths }) => paths.length > 0);
}

/** The committer time, in seconds since the epoch. */
export function committedAt({ times }: Commit): number {
  return times.at(-1) ?? 0;
}
