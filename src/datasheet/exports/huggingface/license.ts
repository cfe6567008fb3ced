import { DOCUMENTS } from '../../../dataset/config/output-files.ts';
import { parseExpression, soleId, textId } from '../../licenses/spdx.ts';
import { hasUserText, parseFrontMatter, toolText, withKey } from './front-matter.ts';

/** The licences that the Hugging Face Hub accepts, in the Hub's spelling. Some of them are not in SPDX. */
const HUB_LICENSES = new Set(
  `afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0
  bigscience-openrail-m bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0
  cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0
  cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0
  cdla-sharing-1.0 creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 gemma gfdl
  gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 lppl-1.3c mit
  mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail openrail++ osl-3.0 pddl postgresql unknown unlicense wtfpl
  zlib`.split(/\s+/),
);

const SPDX_PAGE = /^https:\/\/spdx\.org\/licenses\/(.+)\.html$/;

/** Spells a licence as the Hub wants `license_name`. */
const nameOf = (license: string): string =>
  license
    .toLowerCase()
    .replace(/[^a-z\d.]+/g, '-')
    .replace(/^-|-$/g, '') || 'other';

/**
 * Sets the card's licence keys. `license` always follows the config. A `license_name` or a `license_link` that the user
 * wrote stays, unless the name is of a licence that the dataset no longer has.
 */
export function withLicense(frontMatter: string, license: string): string {
  const tree = parseExpression(license)?.tree;
  const id = tree && 'license' in tree && !tree.exception ? soleId(tree.license) : undefined;
  const hubId = textId({ license: id ?? license.trim() })
    .toLowerCase()
    .replace(/^(c-uda|odc-by|odbl|pddl|gfdl)-1\.\d$/, '$1')
    .replace(/^lgpllr$/, 'lgpl-lr');
  const isListed = HUB_LICENSES.has(hubId);

  const {
    license: oldLicense,
    license_name: oldName,
    license_link: oldLink,
  } = parseFrontMatter(frontMatter).toJS() ?? {};
  // The tool's link is SPDX's page of the licence that is named beside it. Earlier releases also linked the datasheet.
  const linkedId = SPDX_PAGE.exec(oldLink)?.[1];
  const isToolLink = oldLink === DOCUMENTS.datasheet || (linkedId !== undefined && nameOf(linkedId) === oldName);
  const namedId = soleId(String(oldName));
  const isStaleName = (isListed && oldLicense === 'other') || (namedId !== undefined && namedId !== soleId(license));

  let result = withKey(frontMatter, 'license', isListed ? hubId : 'other');
  if (!hasUserText(frontMatter, 'license_name') || oldLink === DOCUMENTS.datasheet || isStaleName)
    result = withKey(result, 'license_name', isListed ? undefined : toolText(nameOf(id ?? license)));
  // The Hub takes a URL, or a file named LICENSE. Only the user knows whether such a file has the dataset's terms.
  const link = id ? `https://spdx.org/licenses/${id}.html` : undefined;
  if (oldLink === undefined || isToolLink) result = withKey(result, 'license_link', isListed ? undefined : link);
  return result;
}
