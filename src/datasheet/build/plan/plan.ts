/** The files that a build would write, and those that it would delete. */
export interface Plan {
  /** The content of each file, in the order of writing. Strings are compared ignoring line ends, and bytes exactly. */
  files: Map<string, string | Uint8Array>;
  /** The licence folders. A file that the tool wrote there, and that is not in `files`, is a stray, which a build deletes. */
  folders: string[];
  /** Existing outputs that have been switched off, which a build deletes. */
  switchedOff: string[];
  /** Files and folders that are not compared, as when their right content cannot be known without a fetch. */
  notCompared: string[];
}
