import { appendFileSync } from 'node:fs';
import type { Change } from '../../dataset/records/figures.ts';

/** Appends the figures that changed to the summary page of a GitHub Actions job. */
export async function reportJobSummary(changes: Change[], file: string): Promise<void> {
  const { movedFigures } = await import('../../datasheet/query/release-notes.ts');
  appendFileSync(file, `${movedFigures(changes)}\n`);
}
