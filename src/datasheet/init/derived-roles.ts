import type { RoleSetting, Settings } from '../../dataset/config/schema.ts';
import { groupBy } from '../../dataset/text/order.ts';
import type { SampledRecord } from './sample.ts';

/**
 * Whether each file, or each project, numbers its records afresh from 0 or 1, so that an id that two of them share is no
 * duplicate. `scope` is `$file`, or the project's columns. Returns false if they start at different ids, or if the
 * records that share an id are copies of each other.
 */
export function idsRestart(sample: SampledRecord[], column: string, scope: string[]): boolean {
  const records = sample.flatMap(({ file, digest, values }) => {
    const id = values.get(column);
    const part = scope.map((name) => (name === '$file' ? file : values.get(name))).join('/');
    return id === undefined ? [] : { part, digest, id, number: Number(/^\D*(\d+)$/.exec(id)?.[1]) };
  });
  if (records.some(({ number }) => Number.isNaN(number))) return false;
  const parts = [...groupBy(records, ({ part }) => part).values()];
  // A part may have lost its first few records, so only half of the parts need to start at 0 or 1.
  const fromStart = parts.filter((group) => group.some(({ number }) => number <= 1));
  const shared = [...groupBy(records, ({ id }) => id).values()].filter(
    (group) => new Set(group.map(({ part }) => part)).size > 1,
  );
  const copies = shared.filter((group) => new Set(group.map(({ digest }) => digest)).size === 1);
  return fromStart.length > 1 && 2 * fromStart.length >= parts.length && 2 * copies.length < shared.length;
}

/**
 * Returns a `project` role that reads the name from the file's path, if the corpus has a folder or a file for each
 * project under a folder such as `projects`.
 */
export function projectFromPath(corpus: Settings['corpus']): RoleSetting | undefined {
  const pattern = /(?:^|\/)(projects|repos|repositories)\/\*(\/|\.\w+$)/i;
  const [, folder, after] = (typeof corpus === 'string' && pattern.exec(corpus)) || [];
  return folder && { from: '$file', match: `${folder}/([^/]+)${after === '/' ? '/' : '\\.\\w+$'}` };
}
