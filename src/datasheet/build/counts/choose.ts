import type { Dataset } from '../../../dataset/open.ts';
import { fromLock } from './from-lock.ts';
import { fromRecords } from './from-records.ts';
import type { CountSource } from './source.ts';

export function countSourceOf({ isCorpusAbsent }: Dataset): CountSource {
  return isCorpusAbsent ? fromLock : fromRecords;
}
