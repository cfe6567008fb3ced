// Tells people from organisations. A name in doubt counts as an organisation's, because that is printed unchanged.

/** The parts of a person's name. A part that the name lacks is absent. */
export interface PersonName {
  given?: string;
  /** Such as "van der". */
  particle?: string;
  family: string;
  /** Such as "Jr.". */
  suffix?: string;
}

export interface Author {
  /** The name as it is read aloud: given names first, and without braces. */
  name: string;
  /** Absent for an organisation. */
  person?: PersonName;
  /** The ORCID iD, as a URL. */
  orcid?: string;
  affiliation?: string;
}

const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const PARTICLES = wordSet(`
  af al ap av ben bin binti da dal das de degli dei del della den der des di do dos du e el i ibn la las le los op
  't te ten ter van vom von y zu zum zur`);
const ORGANISATION_WORDS = wordSet(`
  academy agency alliance analytics archive association authors center centre co collaboration collective college
  commission committee community company computing consortium contributors corp corporation council data department
  developers foundation gmbh group inc initiative institut institute instituto intelligence lab laboratories laboratory
  labs library limited llc ltd maintainers ministry museum network office organisation organization plc project
  research school science sciences society software systems team technologies technology universidad universidade
  università universität université universiteit universitet university workshop`);
const SUFFIX = /^([JS]r\.?|II|III|IV)$/;
/** A capitalised word, which may have a particle joined to it, as in "d'Arc" or "al-Amin". */
const NAME_WORD = /^(\p{Ll}{1,4}['’-])?\p{Lu}[\p{L}\p{M}.'’-]*$/u;

/** Reads an entry of `dataset.authors`. Braces round the name make it an organisation, and an ORCID iD a person. */
export function parseAuthor(entry: string | Omit<Author, 'person'>): Author {
  const { name: typed, ...details }: Omit<Author, 'person'> = typeof entry === 'string' ? { name: entry } : entry;
  const name = typed.replace(/\s+/g, ' ').normalize();
  const braced = /^\{(.*\S.*)\}$/.exec(name)?.[1];
  if (braced) return { ...details, name: braced.trim() };
  const person = parsePerson(name, details.orcid !== undefined);
  if (!person) return { ...details, name };
  const { given, particle, family, suffix } = person;
  return { ...details, name: [given, particle, family, suffix].filter(Boolean).join(' '), person };
}

function parsePerson(name: string, isKnownPerson: boolean): PersonName | undefined {
  const parts = name.split(',').map((part) => part.split(' ').filter(Boolean));
  const suffix = takeSuffix(parts);
  const [first, second, ...more] = parts.filter((words) => words.length > 0);
  if (!first || more.length > 0) return undefined;
  if (second) {
    // One word before the comma is a family name, even if it is "Lab".
    const isOrganisation = [...(first.length > 1 ? first : []), ...second].some(isOrganisationWord);
    if (isOrganisation && !isKnownPerson) return undefined;
    return { given: second.join(' '), ...splitFamily(first), suffix };
  }
  if (!isKnownPerson && !looksLikePerson(first)) return undefined;
  const particleAt = first.findIndex((word) => PARTICLES.has(word));
  // The Spanish "y" and its like join two family names.
  const familyAt = particleAt > 1 && /^[eiy]$/.test(first[particleAt] ?? '') ? particleAt - 1 : particleAt;
  return { given: first.slice(0, familyAt).join(' ') || undefined, ...splitFamily(first.slice(familyAt)), suffix };
}

/** Removes a suffix from the end of any of a name's comma-separated parts, and returns it. */
function takeSuffix(parts: string[][]): string | undefined {
  return parts.flat().length > 2 ? parts.find((words) => SUFFIX.test(words.at(-1) ?? ''))?.pop() : undefined;
}

function splitFamily(words: string[]): Pick<PersonName, 'particle' | 'family'> {
  const familyAt = words.findIndex((word) => !PARTICLES.has(word));
  return { particle: words.slice(0, familyAt).join(' ') || undefined, family: words.slice(familyAt).join(' ') };
}

function looksLikePerson(words: string[]): boolean {
  const names = words.filter((word) => !PARTICLES.has(word));
  const hasAcronym = names.some((word, index) => (index === 0 ? /^\p{Lu}{3,}$/u : /^\p{Lu}{2,}$/u).test(word));
  if (names.length < 2 || names.length > 5 || words[0] === 'The' || hasAcronym) return false;
  return names.every((word) => NAME_WORD.test(word) && !isOrganisationWord(word));
}

function isOrganisationWord(word: string): boolean {
  return ORGANISATION_WORDS.has(word.toLowerCase().replace(/\.$/, '')) || /[\d&]|^(and|for|of|The)$/.test(word);
}
