import { Document, isMap, isScalar, isSeq, type YAMLMap } from 'yaml';
import type { Config } from '../../../dataset/config/config.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { formatOf, hasRecords } from '../contents/file-formats.ts';
import { hubField } from '../contents/json-shapes.ts';
import type { ExportFacts } from '../facts.ts';
import { uniqueNamer } from '../unique-names.ts';
import { dataFiles, hubName } from './data-files.ts';
import { hubFeatures } from './features.ts';
import { hubWarnings } from './warnings.ts';

/** The comment above a `features` key that the tool wrote. Without it, the key is the user's. */
const FEATURES_COMMENT = ' Computed by datasheet. Delete this comment to keep your own.';
/** The value of Python's `csv.QUOTE_NONE`. */
const QUOTE_NONE = 3;

/** The comment after the name of a set's config. It has the name, so that a renamed copy counts as the user's. */
const setComment = (name: unknown): string => ` datasheet keeps ${name} in step with its set`;

/**
 * Returns the card's configs: one for the corpus, one for each set, and then the user's own. They are YAML nodes, so
 * that the comments in `existing` survive.
 */
export function hubConfigs(facts: ExportFacts, existing: unknown): { configs: YAMLMap[]; findings: Finding[] } {
  const { config, view, previousSets } = facts;
  const old = isSeq(existing)
    ? existing.items.filter((item) => isMap(item)).map((item) => item.clone() as YAMLMap)
    : [];
  const unique = uniqueNamer();
  const part = (name: string, corpus: Config['corpus'], set?: string) => ({
    name: unique(hubName(name)),
    corpus,
    set,
    files: facts.files.filter((file) => file.set === set),
  });
  const parts = [
    part('default', config.corpus),
    ...Object.entries(config.sets).map(([name, { corpus }]) => part(name, corpus, name)),
  ].filter(({ set }) => set === undefined || view.sets[set]?.records !== 0);
  const leader = parts[0]?.files.find(hasRecords);

  const configs = parts.map(({ name, corpus, set, files }) => {
    const node = old.find((each) => each.get('config_name') === name) ?? toNode({ config_name: name });
    const nameNode = node.get('config_name', true);
    if (set !== undefined && isScalar(nameNode)) nameNode.comment = setComment(name);
    const filled = files.filter(hasRecords);
    const data_files = dataFiles(corpus, files, set === undefined ? view.splits : null, node.toJSON().data_files);
    for (const [key, value] of Object.entries({ ...readerOptions(filled, leader), data_files }))
      setKey(node, key, value);
    setFeatures(node, filled);
    // Comments cannot be relied on to stay in place inside `{ … }`.
    node.flow = false;
    return node;
  });

  // A config that an earlier release wrote has no comment, so the last build's sets are consulted too.
  const isOfDeletedSet = (node: YAMLMap): boolean => {
    const name = node.get('config_name', true);
    return (
      isScalar(name) && (name.comment === setComment(name.value) || previousSets.map(hubName).includes(`${name.value}`))
    );
  };
  return {
    configs: [...configs, ...old.filter((node) => !configs.includes(node) && !isOfDeletedSet(node))],
    findings: parts.flatMap(({ files }) => hubWarnings(files.filter(hasRecords), leader)),
  };
}

/** Returns the options that the loader needs for these files' format. One that is undefined must be deleted. */
function readerOptions(files: DescribedFile[], leader: DescribedFile | undefined): Record<string, unknown> {
  const [first] = files;
  if (first && formatOf(first) === 'JSON') return { field: hubField(files) };
  const table = first?.contents?.table;
  if (!table) return {};
  // The loader's default separator comes from the extension of the first config's files.
  const hasTsvName = [leader, ...files].some((file) => /\.tsv\b/i.test(file?.path ?? ''));
  return {
    sep: table.delimiter !== ',' || hasTsvName ? table.delimiter : undefined,
    skiprows: table.rowsAbove || undefined,
    quoting: table.hasQuotes ? undefined : QUOTE_NONE,
  };
}

function setFeatures(node: YAMLMap, files: DescribedFile[]): void {
  const keyNode = () => node.items.map(({ key }) => key).find((key) => isScalar(key) && key.value === 'features');
  const old = keyNode();
  if (isScalar(old) && old.commentBefore !== FEATURES_COMMENT) return;
  setKey(node, 'features', hubFeatures(files));
  const written = keyNode();
  if (isScalar(written)) written.commentBefore = FEATURES_COMMENT;
}

function setKey(node: YAMLMap, key: string, value: unknown): void {
  if (value === undefined) node.delete(key);
  else node.set(toNode(key), toNode(value));
}

function toNode(value: unknown): YAMLMap {
  return new Document(value, { aliasDuplicateObjects: false }).contents as YAMLMap;
}
