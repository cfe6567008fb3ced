// A declaration is the part of a manifest that names a licence. It is stored and approved as a licence text is.

import * as z from 'zod';
import { projectKey } from '../../dataset/records/project.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import type { Approvals } from './approvals.ts';
import type { LicenseText } from './license-text.ts';
import type { DeclaredLicense, Manifest } from './manifests.ts';
import { idsIn, parseExpression, type SpdxExpression } from './spdx.ts';
import { statesRestriction } from './text/limiting-words.ts';
import { licenseInTitle, licensesNamed, VAGUE } from './text/notices.ts';

const optionalText = z.string().optional();
const declarationSchema = z.object({
  licenses: z.array(z.object({ name: optionalText, url: optionalText, comments: optionalText })),
});

/**
 * Returns the text to store for a manifest. The whole manifest would change with most commits, and an approval with it.
 * The text names the project, so that approving one project's "BSD" says nothing of another's.
 */
export function declarationText(project: string, { path, licenses }: Manifest): LicenseText {
  const declaration = {
    project: projectKey(project),
    manifest: path,
    licenses: licenses ?? 'The manifest cannot be parsed.',
  };
  const bytes = Buffer.from(`${JSON.stringify(declaration, null, 2)}\n`);
  return { kind: 'declaration', path, sha256: sha256(bytes), bytes };
}

export function isDeclaration({ kind }: Pick<LicenseText, 'kind'>): boolean {
  return kind === 'declaration';
}

/**
 * Returns the licence that one folder's declarations give, or undefined unless all are understood and agree. A list of
 * several licences does not say whether one or all apply. If the maintainer has approved a declaration, that decides.
 */
export function declaredLicense(texts: LicenseText[], approved: Approvals): SpdxExpression | undefined {
  const approvals = texts.flatMap((text) => approved.get(text.sha256) ?? []);
  const [first, ...others] = approvals.length > 0 ? approvals : texts.flatMap(licensesIn);
  return others.every((other) => other?.text === first?.text) ? first : undefined;
}

function licensesIn({ bytes }: LicenseText): (SpdxExpression | undefined)[] {
  return declarationSchema.safeParse(parseStored(decodeLeniently(bytes))).data?.licenses.map(understand) ?? [undefined];
}

/** The name must be an SPDX expression or only a licence's usual title, and the URL and comments must not contradict it. */
function understand({ name = '', url = '', comments = '' }: DeclaredLicense): SpdxExpression | undefined {
  // The readers of titles and sentences skip other scripts. The text of a `LicenseRef-` id is not known.
  if (/[^ -~]/.test(name + comments) || /LicenseRef-/i.test(name) || statesRestriction(comments)) return undefined;
  const expression = parseExpression(name) ?? parseExpression(licenseInTitle(name) ?? '');
  const named = [url, comments].flatMap(licensesNamed).filter((id) => id !== VAGUE);
  return expression && named.every((id) => idsIn(expression).includes(id)) ? expression : undefined;
}
