import { DOCUMENTS, LOCK_FILE } from '../../dataset/config/output-files.ts';
import type { Change } from '../../dataset/records/figures.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { type Lock, RENDER_REVISION } from '../../dataset/storage/formats/lock.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { distinct } from '../../dataset/text/order.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { counted, listed, printable } from '../../dataset/text/phrases.ts';
import type { Place } from '../../dataset/text/position.ts';
import type { FileDifference } from '../build/plan/compare.ts';
import { whyInTheWay } from '../build/plan/existing-outputs.ts';
import { shortDiff } from '../build/plan/short-diff.ts';
import type { PlannedBuild } from '../build/plan-build.ts';

/** Makes a finding for each output that a build would change, with the cause and the remedy. */
export function driftFindings(
  differences: FileDifference[],
  planned: PlannedBuild,
  lock: Lock | undefined,
  remedy: string,
): Finding[] {
  const { inTheWay, plan, missingTexts } = planned;
  const cause = lock && whatChanged(lock, planned);
  const ours = differences.filter(({ path }) => !inTheWay.some((other) => isWithin(path, other)));

  const drift = (why: string, place: Place): Finding => ({
    ...finding('drift', `${why} ${remedy}`, place),
    remedy: printable(remedy),
  });
  const describe = (difference: FileDifference): Finding => {
    const { path: file } = difference;
    if (difference.kind === 'missing') return drift('This file is missing.', { file });
    if (difference.kind === 'stray') {
      const why = plan.switchedOff.includes(file) ? 'This output is switched off' : 'No record cites this file';
      return drift(`${why}, so a build would delete it.`, { file });
    }
    const { content, found } = difference;
    const { line, diff } = shortDiff(
      decodeLeniently(found),
      typeof content === 'string' ? content : decodeLeniently(content),
    );
    const why =
      typeof content === 'string' || !plan.folders.some((folder) => isWithin(file, folder))
        ? whyStale(file, cause)
        : 'This licence text is no longer, byte for byte, the one that was fetched.';
    return { ...drift(why, { file, line }), diff };
  };

  return [
    ...inTheWay.map((file) => finding('drift', whyInTheWay(file), { file })),
    // List top-level files first, because those are the documents that people read.
    ...ours.toSorted((a, b) => Number(a.path.includes('/')) - Number(b.path.includes('/'))).map(describe),
    ...distinct(missingTexts.map(({ path }) => path)).map((file) =>
      drift('This licence text is missing, or is not the one that was fetched.', { file }),
    ),
  ];
}

function whyStale(file: string, cause: string | undefined): string {
  if (cause) return `This file is stale: ${cause}.`;
  if (file === DOCUMENTS.datasheet)
    return 'This file is not what its inputs give. Edits to it do not last: prose belongs in answers.md.';
  return file === LOCK_FILE ? 'The lock is not what its inputs give.' : 'This file is not what its inputs give.';
}

/** Describes what has changed since the lock was written: figures, else corpus hashes, else the tool's rendering. */
function whatChanged(lock: Lock, { changes, digests }: PlannedBuild): string | undefined {
  if (changes.length > 0) {
    const rest = changes.length > 3 ? [counted(changes.length - 3, 'more figure')] : [];
    return listed([...changes.slice(0, 3).map(showChange), ...rest]);
  }
  const edited = distinct([...digests.keys(), ...Object.keys(lock.corpus)]).filter(
    (file) => lock.corpus[file] !== digests.get(file),
  );
  if (edited.length > 0) return `the sha256 of ${listed(edited, { limit: 3 })} moved, though no figure did`;
  return lock.render < RENDER_REVISION ? 'an older corpus-datasheet wrote it' : undefined;
}

function showChange({ figure, from, to }: Change): string {
  return `${figure} ${from ?? 'none'} → ${to ?? 'none'}`;
}
