const filler = /^(requirements?|requires|reqs|deps|dependencies|pip|)$/;
const testing = /^(tests?|testing|unit|unittests?|pytest)$/;
const otherWork =
  /^(docs?|documentation|rtd|readthedocs|lint|linters?|linting|style|format|flake8|mypy|types?|typing|typecheck|commit|release|publish|build|bench|benchmarks?|examples?|binder|constraints?)$/;
// The pins for the oldest or the unreleased versions contradict the usual ones.
const otherVersions = /^(min|minimal|minimum|oldest|lowest|nightly|upstream|pypy\d*|py2\d*)$/;

/**
 * Judges by its name what an extra, a dependency group or a requirements file is for.
 * Returns undefined for one that tests do not need, such as `docs`.
 */
export function purposeOf(name: string): 'test' | 'other' | undefined {
  const words = name
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => !filler.test(word));
  if (words.some((word) => otherWork.test(word) || otherVersions.test(word))) return undefined;
  return words.length > 0 && words.every((word) => testing.test(word)) ? 'test' : 'other';
}

/** Sorts named lists of requirements into those for tests and the others that a test might need. */
export function byPurpose(groups: [string, string[]][]): { testRequirements: string[]; otherRequirements: string[] } {
  const linesFor = (purpose: string): string[] =>
    groups.flatMap(([name, lines]) => (purposeOf(name) === purpose ? lines : []));
  return { testRequirements: linesFor('test'), otherRequirements: linesFor('other') };
}
