import { projectKey } from '../../../dataset/records/project.ts';
import type { Ticket } from './read.ts';

/** Only Latin letters and digits can lengthen an id, since Chinese and Japanese put no space around one. */
const WORD = String.raw`[\p{Script=Latin}\d]`;
/** An id ends where no word, version (`-1.2`, `-1.x`) or further number goes on. */
const ID_END = String.raw`(?!${WORD}|[.-]\d|\.x\b)`;
/** `MY_CLI-12` is the key of another Jira project, but `fix_CLI-12` is a branch for CLI-12. */
const KEY_START = new RegExp(String.raw`(?<!${WORD}|[A-Z\d]_)\S`, 'gu');
const KEY_END = new RegExp(ID_END, 'uy');

const NUMBER_PREFIXES = [
  // Not `repo#12`, part of a URL, an HTML entity, a link's text, or git's "This is the commit message #2".
  String.raw`(?<!${WORD}|[&_]|[a-z]/|">|commit message )#(?!\d+\]\()`,
  String.raw`(?<!${WORD}|/)(?:gh|issues?|bugs?|bugzilla|bz|tickets?)(?:[-_]|:?[ \t]*(?:id:? *|no\.? *)?#?)`,
  `(?<!${WORD})(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see)#`,
  String.raw`(?<![\w./-])(?<repository>[\w.-]+(?:/[\w.-]+)+?)(?:#|(?:/-)?/(?:issues|pull)/)`,
  String.raw`://(?<url>[\w.-]+(?:/[\w.-]+)+?)(?:/-)?/(?:issues|pull)/`,
];
const NUMBER = new RegExp(`(?:${NUMBER_PREFIXES.join('|')})(?<number>\\d+)${ID_END}`, 'giu');

/**
 * Makes the function that lists the tickets which a commit message mentions. Its time does not grow with the number of
 * tickets. A number after a repository's name or URL counts only if that repository is `project`.
 */
export function mentionFinder(tickets: Ticket[], project?: string): (message: string) => Set<Ticket> {
  const isNumber = ({ id }: Ticket): boolean => /^\d+$/.test(id);
  const byNumber = new Map(tickets.filter(isNumber).map((ticket) => [ticket.id, ticket]));
  const byKey = new Map(tickets.filter((each) => !isNumber(each)).map((ticket) => [ticket.id.toLowerCase(), ticket]));
  const keyLengths = new Set(Array.from(byKey.values(), ({ id }) => id.length));
  const isProject = (name: string): boolean =>
    project !== undefined && `/${projectKey(project)}`.endsWith(`/${projectKey(name).replace(/^github\.com\//, '')}`);

  function* numbersIn(message: string): Iterable<Ticket> {
    for (const { groups: { number = '', url, repository = url } = {} } of message.matchAll(NUMBER)) {
      const ticket = byNumber.get(number);
      if (ticket && (repository === undefined || isProject(repository))) yield ticket;
    }
  }

  function* keysIn(message: string): Iterable<Ticket> {
    for (const { index } of message.matchAll(KEY_START)) {
      for (const length of keyLengths) {
        const written = message.slice(index, index + length);
        const ticket = byKey.get(written.toLowerCase());
        KEY_END.lastIndex = index + length;
        if (!ticket || !KEY_END.test(message)) continue;
        // In another letter case, the end of a longer name is no mention: `commons-cli-2` is not CLI-2.
        if (written === ticket.id || message[index - 1] !== '-') yield ticket;
      }
    }
  }

  return (message) => new Set([...(byNumber.size ? numbersIn(message) : []), ...(byKey.size ? keysIn(message) : [])]);
}
