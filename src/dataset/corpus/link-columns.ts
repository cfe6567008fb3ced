// Reads a record's project from a link, where no column names the project or its repository.

import { isPageColumn } from '../config/usual-names.ts';
import { repositoryOfPage } from '../records/project.ts';
import { normalizedName } from '../records/record.ts';

/** These columns may hold any link, as in a corpus of web pages, so only that of a pull request counts there. */
const GENERAL_COLUMN = /^(url|htmlurl|pullrequest)$/;
const PULL_REQUEST = /\/(pulls?|pull-requests|merge_requests)\/\d/;

/** Thrown under `links: 'required'`, for a record whose links lead to no project. */
export class MissingLinkError extends Error {}

/** Picks the columns whose links may lead to a record's project, in the order in which they are tried. */
export function linkColumns(keys: string[]): string[] {
  return [
    ...keys.filter(isPageColumn).sort(),
    ...keys.filter((key) => GENERAL_COLUMN.test(normalizedName(key))).sort(),
  ];
}

/** Returns the URL of the repository that the link in one of the `linkColumns` leads into, if any. */
export function linkedRepository(column: string, link = ''): string | undefined {
  return isPageColumn(column) || PULL_REQUEST.test(link) ? repositoryOfPage(link) : undefined;
}
