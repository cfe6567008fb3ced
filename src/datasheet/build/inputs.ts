import type { Dataset } from '../../dataset/open.ts';
import type { Errata } from '../../dataset/storage/formats/errata.ts';
import { readErrata } from '../../dataset/storage/formats/errata.ts';
import type { Policy } from '../licenses/policy.ts';
import { readPolicy } from '../licenses/policy.ts';
import type { Templates } from '../render/template/load.ts';
import { loadTemplates } from '../render/template/load.ts';

/**
 * The maintainer's inputs other than the records. They are read before the corpus, so that mistakes in them are
 * reported quickly.
 */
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
