import type { Settings } from '../../dataset/config/schema.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { counted, listed } from '../../dataset/text/phrases.ts';

/** Some files that could be the corpus. */
export interface Candidate {
  corpus: Settings['corpus'];
  files: string[];
  /** Set if the files are a folder's, with one record in each. */
  folder?: string;
  /** Whether these are all the data files outside such folders. */
  isComplete?: boolean;
}

const CORPUS_NAME = /(^|\/)(benchmark|corpus|dataset|records|instances|tasks)s?(\.[\w.]+)?$/i;

/** Picks the candidate that the README points to most clearly. Throws, naming them, if none stands out. */
export function chooseCorpus(candidates: Candidate[], readme: string): Settings['corpus'] {
  const mentioned = new Set(readme.match(/[\w./-]+/g)?.map((path) => path.replace(/^\.?\/|[./]+$/g, '')));
  const clues = ({ files, folder, isComplete }: Candidate): number => {
    const named = (folder === undefined ? files : [folder]).filter(
      // A bare word such as "results" may be prose, and not the folder.
      (path) => mentioned.has(path) && (/[./]/.test(path) || readme.includes(`${path}/`)),
    );
    return [isComplete, named.length > 0, named.some((path) => CORPUS_NAME.test(path))].filter(Boolean).length;
  };
  const ranked = candidates.toSorted((a, b) => clues(b) - clues(a));
  const [best, second] = ranked;
  if (!best)
    throw new DatasheetError(
      'bad-usage',
      'No file here looks like a corpus. Name it, as in `datasheet init data.jsonl`.',
    );
  const isAlone = !second && (best.folder !== undefined || best.isComplete);
  if (isAlone || (second && clues(best) > clues(second))) return best.corpus;

  const names = ranked.flatMap(({ files, folder }) =>
    folder === undefined ? files : `${folder}/*.json (${counted(files.length, 'file')})`,
  );
  const example = best.folder === undefined ? best.files[0] : `'${best.folder}/*.json'`;
  throw new DatasheetError(
    'bad-usage',
    `Several files could be the corpus: ${listed(names, { limit: 8 })}. Name one or more, as in \`datasheet init ${example}\`.`,
  );
}
