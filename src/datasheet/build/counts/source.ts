import type { Dataset } from '../../../dataset/open.ts';
import type { DescribedFile } from '../../exports/contents/describe-files.ts';
import type { CorpusCounts } from '../../figures/compute/count-corpus.ts';
import type { LicenseClaim } from '../../licenses/claims.ts';

export type CorpusFigures = Pick<CorpusCounts, 'figures' | 'coverage' | 'digests'>;

interface FigureOptions {
  mayBeEmpty?: boolean;
  /** Accepts the lock's figures even if git's files are not those that they were computed from. */
  mayBeStale?: boolean;
  onNote?(note: string): void;
}

/** Answers every question that a command has about the records: from the records, or else from the lock. */
export interface CountSource {
  /** The figures alone, with the licences that the stored texts identify. */
  figures(dataset: Dataset, options?: FigureOptions): Promise<CorpusFigures>;
  /** A build's first pass, which finds the commits whose licence texts it needs. */
  count(dataset: Dataset, mayBeEmpty?: boolean): Promise<CorpusCounts>;
  /** Gives the first pass's records that name no licence the one that was identified from their project's texts. */
  withLicenses(
    dataset: Dataset,
    first: CorpusCounts,
    licenses: Map<LicenseClaim, string>,
    mayBeEmpty?: boolean,
  ): Promise<CorpusCounts>;
  /** The text of the `example` block, if there is one. `digests` are the files' hashes from the first pass. */
  example(dataset: Dataset, digests: Map<string, string>): Promise<string | undefined>;
  /** A hash of the records of the corpus and of each set, if it is known. */
  recordsDigest(dataset: Dataset): Promise<string | undefined>;
  /** Describes each corpus and set file, for Croissant and the Hugging Face card. */
  files(dataset: Dataset): Promise<DescribedFile[]>;
}
