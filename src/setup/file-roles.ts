import type { RoleSetting, Settings } from '../config/schema.ts';
import { groupBy } from '../model/order.ts';
import type { SampledRecord } from './sample.ts';

/**
 * Whether each file numbers its records from the start. The same id in two files is otherwise a real duplicate: so it
 * is where the files start at different ids, or where the records that share an id are copies.
 */
export function idsRestart(sample: SampledRecord[], column: string): boolean {
  const records = sample.flatMap(({ file, digest, values }) => {
    const id = values.get(column);
    return id === undefined ? [] : { file, digest, id, number: Number(/^\D*(\d+)$/.exec(id)?.[1]) };
  });
  if (records.some(({ number }) => Number.isNaN(number))) return false;
  const files = [...groupBy(records, ({ file }) => file).values()];
  // A file may have lost its first few records.
  const fromStart = files.filter((group) => group.some(({ number }) => number <= 1));
  const shared = [...groupBy(records, ({ id }) => id).values()].filter(
    (group) => new Set(group.map(({ file }) => file)).size > 1,
  );
  const copies = shared.filter((group) => new Set(group.map(({ digest }) => digest)).size === 1);
  return fromStart.length > 1 && 2 * fromStart.length >= files.length && 2 * copies.length < shared.length;
}

/** The project role for a corpus that has a folder or a file for each project, under a folder such as `projects`. */
export function projectFromPath(corpus: Settings['corpus']): RoleSetting | undefined {
  const pattern = /(?:^|\/)(projects|repos|repositories)\/\*(\/|\.\w+$)/i;
  const [, folder, after] = (typeof corpus === 'string' && pattern.exec(corpus)) || [];
  return folder && { from: '$file', match: `${folder}/([^/]+)${after === '/' ? '/' : '\\.\\w+$'}` };
}
