import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, parseDocument, stringify } from 'yaml';
import { hasSplits } from '../../config/config.ts';
import { parseExpression, textId } from '../../licenses/spdx.ts';
import { DatasheetError } from '../../model/failure.ts';
import { DOCUMENTS } from '../../model/plan.ts';
import type { Value } from '../../model/record.ts';
import { type Fields, isFields } from '../../model/record.ts';
import { withLf } from '../../model/text.ts';
import type { Export, ExportFacts } from './facts.ts';
import { hubField } from './json-shapes.ts';

const CARD_FILE = 'README.md';

/** The SPDX licences that the Hugging Face Hub accepts, in the Hub's spelling. */
const HUB_LICENSES = new Set(
  `apache-2.0 mit afl-3.0 artistic-2.0 bsl-1.0 bsd-2-clause bsd-3-clause bsd-3-clause-clear cc0-1.0 cc-by-2.0 cc-by-2.5 cc-by-3.0
  cc-by-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nd-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0
  cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cdla-sharing-1.0 cdla-permissive-1.0 cdla-permissive-2.0 wtfpl ecl-2.0 epl-1.0
  epl-2.0 etalab-2.0 eupl-1.1 agpl-3.0 gpl-2.0 gpl-3.0 lgpl-2.1 lgpl-3.0 isc lppl-1.3c ms-pl mpl-2.0 osl-3.0 postgresql ofl-1.1
  ncsa unlicense zlib c-uda odc-by odbl pddl`.split(/\s+/),
);
const SIZES = ['1K', '10K', '100K', '1M', '10M', '100M', '1B', '10B', '100B', '1T'];

/** Generates the Hugging Face dataset card, which is the front matter of the user's README. */
export async function exportCard(facts: ExportFacts): Promise<Export> {
  return { userFiles: { [CARD_FILE]: withCard(await facts.userFile(CARD_FILE), facts) } };
}

/**
 * Returns the README with the tool's keys set in its front matter. The other keys and the body are left as they are.
 */
function withCard(readme: string | undefined, facts: ExportFacts): string {
  const text = readme ?? `\nSee [the datasheet](${DOCUMENTS.datasheet}).\n`;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const [whole = '', bom = '', stored] =
    /^(\uFEFF?)(?:---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$))?/.exec(text) ?? [];
  let frontMatter = withLf(stored ?? '');
  const existing = parseFrontMatter(frontMatter).toJS() ?? {};
  for (const [key, value] of Object.entries(cardKeys(facts, existing.configs))) {
    if (!isDeepStrictEqual(existing[key], value)) frontMatter = withKey(frontMatter, key, value);
  }
  return frontMatter === withLf(stored ?? '')
    ? text
    : bom + `---\n${frontMatter}---\n`.replaceAll('\n', lineEnd) + text.slice(whole.length);
}

/**
 * Returns the front matter keys to set; `undefined` means delete the key. `dataset_info` is never written, because a
 * stale one breaks `load_dataset`.
 */
function cardKeys({ view, config, files }: ExportFacts, existingConfigs: unknown): Record<string, unknown> {
  const hubName = (name: string): string => name.replace(/\W/g, '_');
  const userConfigs = Array.isArray(existingConfigs) ? existingConfigs.filter(isFields) : [];
  // Each Hub config keeps the user's other keys, such as `sep`. Empty splits are left out,
  // because `load_dataset` rejects them.
  const hubConfig = (
    name: string,
    corpus: typeof config.corpus,
    field?: string,
    parts?: typeof view.splits,
  ): Fields => ({
    ...userConfigs.find(({ config_name }) => config_name === name),
    config_name: name,
    ...(field !== undefined && { field }),
    data_files: Object.entries(hasSplits(corpus) ? corpus : { train: corpus })
      .filter(([split]) => parts?.[split]?.records !== 0)
      .map(([split, path]) => ({ split: hubName(split), path: path as Value })),
  });
  const fieldOf = (name?: string): string | undefined => hubField(files.filter(({ set }) => set === name));
  const configs = [
    hubConfig('default', config.corpus, fieldOf(), view.splits),
    ...Object.entries(config.sets).map(([name, set]) => hubConfig(hubName(name), set.corpus, fieldOf(name))),
  ];
  const others = userConfigs.filter((each) => configs.every(({ config_name }) => config_name !== each.config_name));
  const size = SIZES.findIndex((_, index) => view.records < 10 ** (index + 3));
  return {
    ...(view.dataset.name && { pretty_name: view.dataset.name }),
    ...(view.dataset.license && licenseKeys(view.dataset.license)),
    size_categories: [size === 0 ? 'n<1K' : `${SIZES[size - 1]}<n<${SIZES[size]}`],
    configs: [...configs, ...others],
  };
}

function licenseKeys(license: string): Record<string, string | undefined> {
  const tree = parseExpression(license)?.tree;
  const id =
    tree && 'license' in tree && !tree.exception && !tree.license.startsWith('LicenseRef') ? tree.license : undefined;
  const hubId = textId({ license: id ?? license })
    .toLowerCase()
    .replace(/^(c-uda|odc-by|odbl|pddl)-1\.0$/, '$1');
  if (HUB_LICENSES.has(hubId)) return { license: hubId, license_name: undefined, license_link: undefined };
  return {
    license: 'other',
    license_name: license.toLowerCase().replace(/[^a-z\d.]+/g, '-'),
    license_link: id ? `https://spdx.org/licenses/${id}.html` : DOCUMENTS.datasheet,
  };
}

function parseFrontMatter(frontMatter: string): ReturnType<typeof parseDocument> {
  const document = parseDocument(frontMatter);
  const [error] = document.errors;
  if (!error && (document.contents === null || (isMap(document.contents) && !document.contents.flow))) return document;
  const message = `The front matter must be YAML with a key to a line${error ? ` (${error.message.split(' at line')[0]})` : ''}. Mend it.`;
  throw new DatasheetError('bad-input', message, { file: CARD_FILE, line: (error?.linePos?.[0].line ?? 1) + 1 });
}

/**
 * Sets one key, or deletes it if `value` is undefined, by editing the text so that the other keys keep their
 * formatting.
 */
function withKey(frontMatter: string, key: string, value: unknown): string {
  const { contents } = parseFrontMatter(frontMatter);
  const pair = isMap(contents)
    ? contents.items.find((item) => isScalar(item.key) && item.key.value === key)
    : undefined;
  const written = value === undefined ? '' : stringify({ [key]: value }, { lineWidth: 0, version: '1.1' });
  if (!isNode(pair?.key) || !isNode(pair.value)) return frontMatter + written;
  const end = frontMatter.indexOf('\n', (pair.value.range?.[1] ?? 1) - 1) + 1;
  return frontMatter.slice(0, pair.key.range?.[0]) + written + frontMatter.slice(end);
}
