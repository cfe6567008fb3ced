import { TICKET_MARK } from '../../../dataset/records/mined.ts';
import type { Fields } from '../../../dataset/records/record.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { Commit } from '../../../dataset/upstream/history.ts';
import { committedAt, type TicketMatch } from './match.ts';

interface TicketSource {
  project: string;
  url: string;
  license: string;
  licenseFile: string;
  match: TicketMatch;
}

/** Makes the record of one ticket in one project. */
export function ticketRecord({ project, url, license, licenseFile, match }: TicketSource): Fields {
  const { ticket, commits, paths } = match;
  const [first, last] = [commits[0], commits.at(-1)] as [Commit, Commit];
  return {
    id: `${project.replaceAll('/', '__')}-ticket-${ticket.id}`,
    // Only the first commit counts, so that a fork or a later run with more commits for the ticket adds no second record.
    fingerprint: sha256(`ticket\0${ticket.id.toLowerCase()}\0${first.id}`).slice(0, 16),
    repo: project,
    repo_url: url,
    license,
    license_file: licenseFile,
    commit: last.id,
    committed_at: new Date(committedAt(last) * 1000).toISOString().replace('.000Z', '+00:00'),
    authored_at: commits.map(({ authoredAt }) => authoredAt).reduce((a, b) => (Date.parse(b) < Date.parse(a) ? b : a)),
    ticket: ticket.id,
    spec_source: 'ticket',
    spec: match.title,
    commits: commits.map(({ id }) => id),
    paths,
    matched_by: TICKET_MARK,
  };
}
