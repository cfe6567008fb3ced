import type { Dataset } from '../dataset/open.ts';
import type { Policy } from '../licenses/policy.ts';
import { readPolicy } from '../licenses/policy.ts';
import type { Templates } from '../render/template/load.ts';
import { loadTemplates } from '../render/template/load.ts';
import type { Errata } from '../stored/errata.ts';
import { readErrata } from '../stored/errata.ts';

/** What the maintainer wrote, apart from the records. It is read first, so that a mistake in it is reported at once. */
export interface BuildInputs {
  policy: Policy;
  templates: Templates;
  errata: Errata;
}

export async function readInputs({ source, config }: Dataset): Promise<BuildInputs> {
  const policy = readPolicy(config);
  const [templates, errata] = await Promise.all([loadTemplates(source), readErrata(source)]);
  return { policy, templates, errata };
}
