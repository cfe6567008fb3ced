import { isDeepStrictEqual } from 'node:util';
import { DOCUMENTS } from '../../model/plan.ts';
import { withLf } from '../../model/text.ts';
import type { Export, ExportFacts } from './facts.ts';
import { CARD_FILE, parseFrontMatter, withKey } from './front-matter.ts';
import { hubConfigs } from './hub-configs.ts';
import { licenseKeys } from './hub-license.ts';

const SIZES = ['1K', '10K', '100K', '1M', '10M', '100M', '1B', '10B', '100B', '1T'];

/**
 * Generates the Hugging Face dataset card, which is the front matter of the user's README. The user's other keys and
 * the body are left as they are.
 */
export async function exportCard(facts: ExportFacts): Promise<Export> {
  const text = (await facts.userFile(CARD_FILE)) ?? `\nSee [the datasheet](${DOCUMENTS.datasheet}).\n`;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const [whole = '', bom = '', stored] =
    /^(\uFEFF?)(?:---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$))?/.exec(text) ?? [];
  const before = withLf(stored ?? '');
  const document = parseFrontMatter(before);
  const existing = document.toJS() ?? {};
  const { configs, findings } = hubConfigs(facts, document.get('configs'));

  let frontMatter = before;
  for (const [key, value] of Object.entries(plainKeys(facts))) {
    if (!isDeepStrictEqual(existing[key], value)) frontMatter = withKey(frontMatter, key, value);
  }
  // Configs that already have the right values keep their formatting.
  const withConfigs = withKey(frontMatter, 'configs', configs);
  if (!isDeepStrictEqual(parseFrontMatter(withConfigs).toJS().configs, existing.configs)) frontMatter = withConfigs;

  const card = bom + `---\n${frontMatter}---\n`.replaceAll('\n', lineEnd) + text.slice(whole.length);
  return { userFiles: { [CARD_FILE]: frontMatter === before ? text : card }, findings };
}

/**
 * Returns the keys to set, apart from `configs`; `undefined` means delete the key. `dataset_info` is never written,
 * because a stale one breaks `load_dataset`.
 */
function plainKeys({ view }: ExportFacts): Record<string, unknown> {
  const size = SIZES.findIndex((_, index) => view.records < 10 ** (index + 3));
  return {
    ...(view.dataset.name && { pretty_name: view.dataset.name }),
    ...(view.dataset.license && licenseKeys(view.dataset.license)),
    size_categories: [size === 0 ? 'n<1K' : `${SIZES[size - 1]}<n<${SIZES[size]}`],
  };
}
