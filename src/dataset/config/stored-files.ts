// The names of what the tool keeps in a dataset's folder, beside its outputs. A name that is declared here is never
// read as a part of the corpus.

/** The files at the top of the folder. */
export const STORED_FILES = {
  answers: 'answers.md',
  caveats: 'caveats.jsonl',
  decisions: 'datasheet.decisions',
  errata: 'errata.yaml',
  mutants: 'mutants.jsonl',
  releases: 'releases.json',
  verdicts: 'verdicts.jsonl',
} as const;

/** The folders that git ignores. */
export const PRIVATE_FOLDERS = {
  /** The withheld records. */
  withheld: '.withheld',
  /** The miner's own files. */
  mining: '.mining',
  /** The grades of answers, and the output of their tests. */
  grading: '.grading',
  /** An edit's journal, and the old and new version of each file that the edit changes. */
  edit: '.datasheet-edit',
} as const;

/** Whether a path is among the temporary files of a command that writes. */
export function isScratchPath(path: string): boolean {
  return /(^|\/)\.datasheet[-./]/.test(path);
}

export function isPrivatePath(path: string): boolean {
  return isScratchPath(path) || Object.values(PRIVATE_FOLDERS).some((folder) => `/${path}`.includes(`/${folder}/`));
}
