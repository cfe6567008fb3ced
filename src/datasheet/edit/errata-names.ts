import { coveringEntry } from '../../dataset/config/removed.ts';
import { type Corpus, countRecords } from '../../dataset/count/count-records.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import type { Dataset } from '../../dataset/open.ts';
import { collectItems, keySet } from '../../dataset/records/collector.ts';
import type { NamedRecord } from '../../dataset/storage/formats/errata.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { sortedBy } from '../../dataset/text/order.ts';
import { isHeldOutProject, readHeldOut } from '../figures/compute/held-out.ts';
import { findDataset } from '../history/find-dataset.ts';
import { corpusAt, corpusNow, countCommitted, ignoreContentError } from '../history/history.ts';

interface Identity {
  id?: string;
  project?: string;
  url?: string;
}

/** Gives the name under which an erratum may list a record, or undefined if it may not. */
type Namer = (record: Identity) => NamedRecord | undefined;

/** Makes the `Namer` that names no record of a removed or held-out project, and no id with an email address. */
export async function errataNamer({ root, config }: Dataset): Promise<Namer> {
  const file = config.promises.heldOut;
  const heldOut = file ? await readHeldOut(workTree(root), file, config).catch(ignoreContentError) : undefined;
  return ({ id, project, url }) => {
    const isPrivate = coveringEntry(config.removed, { project, url }) || isHeldOutProject(heldOut, project);
    return id === undefined || isPrivate || maskAddresses(id) !== id ? undefined : { id, ...(project && { project }) };
  };
}

/** Finds the records of the corpus whose ids none of these commits has. Empty if none of them has the dataset. */
export async function addedSince(commits: CommitSource[], dataset: Dataset): Promise<Identity[]> {
  const withoutSets = (corpus: Corpus): Corpus => ({ ...corpus, files: corpus.files.filter(({ set }) => !set) });
  const idsAtCommits: Set<string>[] = [];
  for (const commit of commits) {
    const base = await findDataset(commit, dataset);
    const corpus = base && withoutSets(await corpusAt(base, dataset.config));
    if (!base || !corpus?.files.length) continue;
    idsAtCommits.push(
      await countCommitted(
        base,
        corpus,
        keySet(({ role }) => (role.id === undefined ? [] : [role.id])),
      ),
    );
  }
  if (idsAtCommits.length === 0) return [];
  const added = collectItems(({ role: { id, project, url } }) =>
    id === undefined || idsAtCommits.some((ids) => ids.has(id)) ? undefined : { id, project, url },
  );
  return sortedBy((await countRecords(withoutSets(corpusNow(dataset)), added)).result, ({ id }) => id);
}
