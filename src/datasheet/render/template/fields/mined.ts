import type { PartFigures } from '../../../../dataset/records/figures.ts';

const TICKET_FIELDS = {
  ticket: "The ticket's id in its tracker",
  commits: 'The commits whose messages mention the ticket, oldest first',
  paths: "The files that the ticket's commits changed",
  matched_by: 'What matched the ticket with its commits',
};

/** What Goldset's fields mean in a ticket's record, which has no one fix. */
const TICKET_MEANINGS = {
  fingerprint: 'A digest of the ticket and its first commit, by which a second copy of it is recognised',
  commit: "The last of the ticket's commits",
  committed_at: 'When `commit` was made',
  spec: "The ticket's title",
};

/** The same fields in a corpus that has other records too. */
const MIXED_MEANINGS = {
  fingerprint: 'A digest by which a second copy of the record is recognised',
  commit: "The commit that made the fix, or the last of a ticket's commits",
  committed_at: 'When `commit` was made',
  spec: "What the code is meant to do, or a ticket's title",
};

const TICKET_GROUPS = {
  'id, fingerprint': "The record's identifier, and a digest by which a second copy is recognised",
  'ticket, matched_by': "The ticket's id in its tracker, and what matched it with its commits",
  'commits, paths': 'The commits whose messages mention the ticket, oldest first, and the files that they changed',
};

const SHARED_FIELDS = {
  authored_at: "When the change was written, by git's author date. Of several commits, the earliest counts",
  mine_settings: 'The settings of the run of `mine` that selected the record',
};

const KIND = '`feature` where a mined commit adds something new, and does not repair something';

/**
 * Returns the meanings of the fields that `mine` adds to the Goldset schema, or uses in another sense. Any corpus may
 * have a field named `kind` or `paths`, so these apply only where some record is marked as mined.
 */
export function minedMeanings({ mined, records }: PartFigures): Record<string, string> {
  const tickets = mined?.fromTickets.records ?? 0;
  return {
    ...(mined && SHARED_FIELDS),
    ...(mined?.byTests.records && { kind: KIND }),
    ...(tickets > 0 && { ...(tickets === records ? TICKET_MEANINGS : MIXED_MEANINGS), ...TICKET_FIELDS }),
  };
}

/** Returns the fields of tickets' records that share a row of the field table, as `KnownSchema.groups` does. */
export function minedGroups({ mined, records }: PartFigures): Record<string, string> {
  const tickets = mined?.fromTickets.records ?? 0;
  if (tickets === 0) return {};
  const { commit } = tickets === records ? TICKET_MEANINGS : MIXED_MEANINGS;
  return { ...TICKET_GROUPS, 'commit, committed_at': `${commit}, and when it was made` };
}
