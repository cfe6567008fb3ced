import satisfies from 'spdx-satisfies';
import type { Config } from '../../dataset/config/config.ts';
import { DEFAULT_ALLOW } from '../../dataset/config/schema.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Place } from '../../dataset/text/position.ts';
import type { Approvals } from './approvals.ts';
import { canBeMet, formatExpression, parseExpression, type SpdxExpression, suggestId, type Term } from './spdx.ts';

/** The maintainer's licence rules, checked and in SPDX's spelling. */
export interface Policy {
  /** The allow-list, or `null` for `allow: any`. */
  allow: string[] | null;
  /** The config does not set `licenses.allow`. An identified licence outside the default list is only a warning. */
  isDefault: boolean;
  approved: Approvals;
  allows(term: Term): boolean;
}

export type ClaimRefusal = { kind: 'no-claim' } | { kind: 'not-spdx'; suggestion?: string } | { kind: 'not-listed' };

export function readPolicy(config: Config): Policy {
  const { allow: setting = DEFAULT_ALLOW, approved } = config.licenses;
  const allow =
    setting === 'any' ? null : setting.map((id, index) => allowedId(id, config.placeOf('licenses', 'allow', index)));
  const isListed = (term: Term): boolean =>
    allow === null || allow.includes(formatExpression(term)) || satisfies(formatExpression(term), allow);
  return {
    allow,
    isDefault: config.licenses.allow === undefined,
    approved: new Map(
      Object.entries(approved).map(([digest, id]) => [
        digest.toLowerCase(),
        parseConfigured(id, config.placeOf('licenses', 'approved', digest)),
      ]),
    ),
    // An exception only ever adds permissions, so allowing a licence allows it with any exception.
    allows: (term) => isListed(term) || (term.exception !== undefined && isListed({ ...term, exception: undefined })),
  };
}

/** Returns why the policy refuses a record's claim, or undefined if the claim is allowed. */
export function refuseClaim(claim: string | undefined, policy: Policy): ClaimRefusal | undefined {
  if (claim === undefined) return policy.allow === null ? undefined : { kind: 'no-claim' };
  const expression = parseExpression(claim);
  if (!expression) return { kind: 'not-spdx', suggestion: suggestId(claim) };
  return canBeMet(expression.tree, policy.allows) ? undefined : { kind: 'not-listed' };
}

function parseConfigured(setting: string, place: Place): SpdxExpression {
  const expression = parseExpression(setting);
  if (expression) return expression;
  const suggestion = suggestId(setting);
  const hint = suggestion ? `Did you mean "${suggestion}"?` : 'Take one from https://spdx.org/licenses/.';
  throw new DatasheetError('bad-config', `${quoted(setting)} is not an SPDX licence id. ${hint}`, place);
}

function allowedId(setting: string, place: Place): string {
  const { text, tree } = parseConfigured(setting, place);
  if ('license' in tree) return text;
  throw new DatasheetError(
    'bad-config',
    `${quoted(setting)} joins several licences. List each on its own in \`licenses.allow\`.`,
    place,
  );
}
