import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFields } from '../../dataset/records/record.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { Report } from './report.ts';

/**
 * Returns the function that saves the report for `--out`. Throws at once, and not after hours of tests, if that would
 * overwrite anything but an earlier report.
 */
export function reportWriter(root: string, file: string | undefined): (report: Report) => void {
  if (file === undefined) return () => {};
  const path = resolve(root, file);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory() || (existing?.size && !isReport(path))) {
    const message = '`--out` would overwrite this, which is not a report. Name another file.';
    throw new DatasheetError('in-the-way', message, { file });
  }
  return (report) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${JSON.stringify(report, null, 2)}\n`);
  };
}

function isReport(path: string): boolean {
  const json = parseStored(readFileSync(path, 'utf8'));
  return isFields(json) && 'resolved_ids' in json && 'skipped_ids' in json;
}
