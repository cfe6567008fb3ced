import type { Author } from '../../../dataset/config/authors.ts';
import { citedAuthors } from '../../render/template/dataset-values.ts';
import { citationText } from '../../render/template/view.ts';
import type { ExportFacts } from '../facts.ts';

/** Returns the keys of croissant.json that say who made the dataset, and how to cite it. */
export function creditKeys({ config, view }: ExportFacts): { creator?: object; citeAs?: string } {
  const creators = citedAuthors(config).map(creatorNode);
  return {
    creator: creators.length > 1 ? creators : creators[0],
    citeAs: view.dataset.authors || view.dataset.doi ? citationText(view, config) : undefined,
  };
}

function creatorNode({ name, person, orcid, affiliation }: Author): object {
  const organization = affiliation && { '@type': 'sc:Organization', name: affiliation };
  if (!person) return { '@type': 'sc:Organization', name, sameAs: orcid, parentOrganization: organization };
  return {
    '@type': 'sc:Person',
    name,
    givenName: person.given,
    familyName: [person.particle, person.family].filter(Boolean).join(' '),
    sameAs: orcid,
    affiliation: organization,
  };
}
