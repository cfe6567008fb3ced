import type { Corpus } from '../../../dataset/count/count-records.ts';
import { reportFailure } from '../../../dataset/failures.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Overlap } from '../../../dataset/records/figures.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import { type Fields, ROLES } from '../../../dataset/records/record.ts';
import type { RecordFilter } from '../../../dataset/records/record-filter.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct, groupBy } from '../../../dataset/text/order.ts';
import { quoted } from '../../../dataset/text/phrases.ts';
import { countBySpec } from '../compute/collectors.ts';
import { portion } from '../rows.ts';
import { fromStored } from '../stored-form.ts';
import { COMPARED_ROLES, type ComparedRecord } from './compared-record.ts';
import { type OverlapResults, pathDigest } from './comparisons.ts';
import { canMatch, matcherFor, type RecordMatch } from './match.ts';
import { inFolder, openOtherCorpus } from './other-corpus.ts';

/** Compares the corpus, or its records that match `filter`, with each corpus under `compare`. */
export async function compareCorpora(dataset: Dataset, filter?: RecordFilter): Promise<OverlapResults> {
  const ours = await readCompared(dataset, filter);
  const ownDigest = sha256(
    ours
      .map(({ position: _, ...record }) => sha256(JSON.stringify(record)))
      .sort()
      .join(),
  );
  const comparisons: OverlapResults = { figures: {}, pairs: new Map(), digests: {}, findings: [] };
  for (const name of distinct(Object.keys(dataset.config.compare))) {
    const digest = pathDigest(dataset.config, name) + ownDigest.slice(0, 24);
    const theirs = await readOther(dataset, name).catch((error) => reportFailure(dataset.failures, error));
    if (theirs) {
      const matchOf = matcherFor(theirs);
      const pairs = ours.flatMap((record): [ComparedRecord, RecordMatch][] => {
        const match = matchOf(record);
        return match ? [[record, match]] : [];
      });
      comparisons.pairs.set(name, pairs);
      comparisons.figures[name] = { ...portion(pairs.length, ours.length), projects: commonProjects(ours, theirs) };
    } else {
      const locked = lockedOverlap(dataset, name, digest);
      comparisons.figures[name] = locked;
      comparisons.findings.push(absenceFinding(dataset, name, locked));
    }
    comparisons.digests[name] = comparisons.figures[name] ? digest : pathDigest(dataset.config, name);
  }
  return comparisons;
}

async function readCompared(corpus: Corpus, filter?: RecordFilter): Promise<ComparedRecord[]> {
  return (await countBySpec(corpus, { name: 'comparison', options: { filter } })).result;
}

async function readOther(dataset: Dataset, name: string): Promise<ComparedRecord[] | undefined> {
  const other = await openOtherCorpus(dataset, name);
  if (!other) return undefined;
  // A date or a licence that cannot be read must not matter in a corpus that is not ours.
  const unread = ROLES.filter((role) => !COMPARED_ROLES.includes(role)).map((role) => [role, false]);
  const config = { ...other.config, roles: { ...other.config.roles, ...Object.fromEntries(unread) } };
  const records = await inFolder(other.folder, readCompared({ ...other, config }));
  if (records.some(canMatch)) return records;
  throw new DatasheetError(
    'bad-input',
    `No record of ${quoted(name)} has an id, a patch, or a project and a commit to compare. Check the download; or name its columns under \`roles\` in a datasheet.yaml beside it, and compare with that folder.`,
    dataset.config.placeOf('compare', name),
  );
}

/** Lists the projects that both corpora have, each in one of our spellings. */
function commonProjects(ours: ComparedRecord[], theirs: ComparedRecord[]): string[] | null {
  const namesIn = (records: ComparedRecord[]): string[] => distinct(records.flatMap(({ project }) => project ?? []));
  const keys = new Set(namesIn(theirs).map(projectKey));
  if (keys.size === 0 || (ours.length > 0 && namesIn(ours).length === 0)) return null;
  return [...groupBy(namesIn(ours), projectKey)].flatMap(([key, [name]]) => (keys.has(key) ? name : []));
}

function lockedOverlap({ lock }: Dataset, name: string, digest: string): Overlap | null {
  return lock?.compared?.[name] === digest ? (fromStored(lock.figures as Fields).overlap[name] ?? null) : null;
}

function absenceFinding({ config }: Dataset, name: string, locked: Overlap | null): Finding {
  const absent = `The corpus ${quoted(name)} is not at ${config.compare[name]}`;
  const place = config.placeOf('compare', name);
  return locked
    ? finding('corpus-not-seen', `${absent}, so the overlap with it is the lock's.`, place)
    : finding(
        'overlap-unchecked',
        `${absent}, and the lock has no result for these records, so the overlap with it is left out. Download it, and run this again.`,
        place,
      );
}
