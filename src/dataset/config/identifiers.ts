/** Turns an ORCID iD, as it is usually pasted, into its URL. Any other text is returned as it is. */
export function orcidUrl(pasted: string): string {
  const bare = pasted.replace(/^(orcid( id)?:\s*)?((https?:\/\/)?(www\.)?orcid\.org\/)?|\/$/gi, '');
  const groups = /^(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])$/.exec(bare.toUpperCase());
  return groups ? `https://orcid.org/${groups.slice(1).join('-')}` : pasted;
}

export function isOrcidUrl(url: string): boolean {
  return /^https:\/\/orcid\.org\/(\d{4}-){3}\d{3}[\dX]$/.test(url);
}

/** Whether the last character of an ORCID iD is the ISO 7064 MOD 11-2 checksum of its other digits. */
export function hasRightCheckDigit(orcid: string): boolean {
  const digits = orcid.slice(0, -1).replace(/\D/g, '');
  const sum = [...digits].reduce((total, digit) => (total + Number(digit)) * 2, 0);
  return orcid.at(-1) === '0123456789X'[(12 - (sum % 11)) % 11];
}

/** Strips `doi:` or the resolver's address from a DOI. */
export function bareDoi(pasted: string): string {
  const unlabelled = pasted.replace(/^doi:\s*/i, '');
  const path = /^(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/([^?#]*)/i.exec(unlabelled)?.[1];
  try {
    return path === undefined ? unlabelled : decodeURIComponent(path);
  } catch {
    return pasted;
  }
}

/** Whether a text is a DOI. Braces and the like are refused, because BibTeX's `doi` field has no escapes. */
export function isDoi(doi: string): boolean {
  return /^10\.\d{4,9}(\.\d+)*\/[!-~]+$/.test(doi) && !/[{}\\<>"]/.test(doi);
}

export function doiUrl(doi: string): string {
  return `https://doi.org/${doi.split('/').map(encodeURIComponent).join('/')}`;
}
