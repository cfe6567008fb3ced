import { copyrightLines } from './copyright.ts';
import type { LicenseText } from './license-text.ts';
import { idsIn, type SpdxExpression } from './spdx.ts';
import type { LicenseReader } from './text/reader.ts';

/** A text's sha256 → the licence that the maintainer read in that text. */
export type Approvals = Map<string, SpdxExpression>;

/**
 * Returns the approvals that may decide the licence of these texts. An approval applies to every project that has the
 * same bytes, and thousands have the plain text of the GPL. So an approval cannot turn a standard text with no
 * copyright line into another licence. Such an approval only silences that text's warnings.
 */
export function bindingApprovals(texts: LicenseText[], approved: Approvals, reader: LicenseReader): Approvals {
  const binding: Approvals = new Map();
  for (const text of texts) {
    const approval = approved.get(text.sha256);
    if (!approval) continue;
    const { own, fullTexts, addedTerms, alsoFits } = reader.read(text);
    const isStandard =
      own.length === 1 &&
      fullTexts.join() === own.join() &&
      addedTerms.length + copyrightLines(text.bytes).length === 0;
    if (!isStandard || idsIn(approval).some((id) => own.includes(id) || alsoFits(id)))
      binding.set(text.sha256, approval);
  }
  return binding;
}
