/** What one manifest declares. Its requirements are lines as written: not yet checked, and with `-r` not yet followed. */
export interface Declared {
  name?: string;
  requiresPython?: string;
  listedPythons?: string[];
  dependencies?: string[];
  extras?: [string, string[]][];
  testExtras?: string[];
  testRequirements?: string[];
  otherRequirements?: string[];
}

/** Returns the minor versions of Python that the classifiers in a text name. */
export function classifiedPythons(text: string): string[] {
  return text.match(/(?<=Programming Language :: Python :: )\d\.\d+/g) ?? [];
}
