import { isDeepStrictEqual } from 'node:util';
import { withLf } from '../../../dataset/text/decode.ts';
import { markerPairs } from '../../render/markers.ts';
import { readUserFile, refillUserFile } from '../../render/user-files.ts';
import type { Export, ExportFacts } from '../facts.ts';
import { hubConfigs } from './configs.ts';
import { CARD_FILE, hasUserText, parseFrontMatter, toolText, withKey } from './front-matter.ts';
import { withLicense } from './license.ts';
import { isEarlierBody, newCardBody } from './new-card.ts';

const SIZES = ['1K', '10K', '100K', '1M', '10M', '100M', '1B', '10B', '100B', '1T'];
/** Matches a byte-order mark and the front matter, either of which may be absent. */
const HEAD = /^(\uFEFF?)(?:---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$))?/;

/**
 * Generates the Hugging Face dataset card, which is the user's README. Only the tool's keys of the front matter and the
 * text between markers are changed.
 */
export async function exportCard(facts: ExportFacts): Promise<Export> {
  const old = await cardText(facts);
  const isFilled = facts.embedded.get(CARD_FILE) === old || markerPairs(CARD_FILE, old).length === 0;
  const { text, findings: markerFindings } = isFilled
    ? { text: old, findings: [] }
    : await refillUserFile(facts.renderer, CARD_FILE, old);
  const [whole = '', bom = '', stored] = HEAD.exec(text) ?? [];
  const before = withLf(stored ?? '');
  const document = parseFrontMatter(before);
  const existing = document.toJS() ?? {};
  const { configs, findings } = hubConfigs(facts, document.get('configs'));

  // `dataset_info` is never written, because a stale one breaks `load_dataset`.
  const { dataset, records } = facts.view;
  let frontMatter = before;
  // A title that is the config's already is marked as the tool's, so that it follows a later change.
  if (dataset.name && (!hasUserText(before, 'pretty_name') || existing.pretty_name === dataset.name))
    frontMatter = withKey(frontMatter, 'pretty_name', toolText(dataset.name));
  if (dataset.license) frontMatter = withLicense(frontMatter, dataset.license);
  frontMatter = withKey(frontMatter, 'size_categories', [sizeCategory(records)]);
  // Configs that already have the right values keep their formatting.
  const withConfigs = withKey(frontMatter, 'configs', configs);
  if (!isDeepStrictEqual(parseFrontMatter(withConfigs).toJS().configs, existing.configs)) frontMatter = withConfigs;

  const card = bom + withLineEndsOf(text, `---\n${frontMatter}---\n`) + text.slice(whole.length);
  return {
    userFiles: { [CARD_FILE]: frontMatter === before ? text : card },
    findings: [...markerFindings, ...findings],
  };
}

/** Returns the user's README, with a new body if there is no README, or if its body is an earlier release's. */
async function cardText(facts: ExportFacts): Promise<string> {
  const text = facts.embedded.get(CARD_FILE) ?? (await readUserFile(facts.source, CARD_FILE));
  if (text === undefined) return newCardBody(facts.config.omit);
  const head = HEAD.exec(text)?.[0] ?? '';
  return isEarlierBody(text.slice(head.length)) ? head + withLineEndsOf(text, newCardBody(facts.config.omit)) : text;
}

function withLineEndsOf(model: string, text: string): string {
  return model.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

function sizeCategory(records: number): string {
  const size = SIZES.findIndex((_, index) => records < 10 ** (index + 3));
  return size === 0 ? 'n<1K' : `${SIZES[size - 1]}<n<${SIZES[size]}`;
}
