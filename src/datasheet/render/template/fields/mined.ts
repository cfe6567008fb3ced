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
};

const TICKET_PATHS_GROUP = {
  'commits, paths': 'The commits whose messages mention the ticket, oldest first, and the files that they changed',
};

const SHARED_FIELDS = {
  authored_at: "When the change was written, by git's author date. Of several commits, the earliest counts",
  mine_settings: 'The settings of the run of `mine` that selected the record',
};

/** What Goldset's fields, and two more, mean in a corpus that has records with the granularity `files`. */
const SEVERAL_FILES_MEANINGS = {
  module: 'The import path of the changed code. Empty in a `files` record',
  granularity: 'Whether the record holds one function, a whole file, or the diff of several files',
  source_before: 'The code with the defect. Empty in a `files` record',
  source_after: 'The code once fixed. Empty in a `files` record',
  paths: 'In a `files` record, the source files that the fix changed',
  fix_diff: 'In a `files` record, the diff of its `paths` from `parent` to `commit`',
};

const SEVERAL_FILES_GROUPS = {
  'module, unit, units_changed':
    "The changed file's import path if there is one such file, the function under test if one was singled out, and all the changed units",
  'granularity, spec_source': `${SEVERAL_FILES_MEANINGS.granularity}, and where its spec is from`,
  'source_before, source_after': 'The code with the defect, and once fixed. Empty in a `files` record',
};

/** What Goldset's fields mean in a corpus that is not all in Python. */
const MODULE = "The changed file's path or, in Python, its import path";
const TESTS = 'tests that fail before the fix and pass after it';

const STATEMENT =
  "A report of the defect: people's words for it, what the broken code did, and the names and messages that tests need";
const KIND = '`feature` where a mined commit adds something new, and does not repair something';

/**
 * Returns the meanings of the fields that `mine` adds to the Goldset schema, or uses in another sense. Any corpus may
 * have a field named `kind` or `paths`, so these apply only where some record is marked as mined.
 */
export function minedMeanings(figures: PartFigures): Record<string, string> {
  const { mined, records } = figures;
  const tickets = mined?.fromTickets.records ?? 0;
  return {
    ...(mined && SHARED_FIELDS),
    ...(mined?.byTests.records && { kind: KIND, problem_statement: STATEMENT }),
    ...(tickets > 0 && { ...(tickets === records ? TICKET_MEANINGS : MIXED_MEANINGS), ...TICKET_FIELDS }),
    ...(hasDiffs(figures) && SEVERAL_FILES_MEANINGS),
    ...(isMinedInOtherLanguages(figures) && {
      module: hasDiffs(figures) ? `${MODULE}. Empty in a \`files\` record` : MODULE,
      fail_to_pass: `The ${TESTS}`,
    }),
    ...(hasDiffs(figures) &&
      tickets > 0 && { paths: "The files that a ticket's commits changed, or the source files of a `files` record" }),
  };
}

/** Returns the fields of mined records that share a row of the field table, as `KnownSchema.groups` does. */
export function minedGroups(figures: PartFigures): Record<string, string> {
  const { mined, records } = figures;
  const ofDiffs = hasDiffs(figures) ? SEVERAL_FILES_GROUPS : undefined;
  const tickets = mined?.fromTickets.records ?? 0;
  const ofLanguages = isMinedInOtherLanguages(figures) && {
    'module, unit, units_changed': `${MODULE}${ofDiffs ? ', if there is one such file' : ''}; the function under test, if one was singled out; and all the changed units`,
    'test_file, fail_to_pass': `The tests' file, and the ${TESTS}`,
  };
  if (tickets === 0) return { ...ofDiffs, ...ofLanguages };
  const { commit } = tickets === records ? TICKET_MEANINGS : MIXED_MEANINGS;
  return {
    ...TICKET_GROUPS,
    ...(ofDiffs ?? TICKET_PATHS_GROUP),
    ...ofLanguages,
    'commit, committed_at': `${commit}, and when it was made`,
  };
}

function isMinedInOtherLanguages(figures: PartFigures): boolean {
  return Boolean(figures.mined?.byTests.records) && hasOtherLanguages(figures);
}

/** Whether some record names a language other than Python. */
export function hasOtherLanguages({ byLanguage }: PartFigures): boolean {
  return (byLanguage ?? []).some(({ value }) => value.toLowerCase() !== 'python');
}

function hasDiffs({ fields, byGranularity }: PartFigures): boolean {
  return (
    fields.some(({ value }) => value === 'fix_diff') && (byGranularity ?? []).some(({ value }) => value === 'files')
  );
}
