import { listed } from '../../dataset/text/phrases.ts';
import { type Language, namesOf } from '../run/language.ts';
import { go } from './go/language.ts';
import { javascript } from './javascript/language.ts';
import { python } from './python/language.ts';

/** The languages that can be mined and verified. If two suit a project equally, the earlier one is chosen. */
export const LANGUAGES: Language[] = [python, go, javascript];

export function languageNames(): string {
  return listed(LANGUAGES.flatMap(namesOf), { joiner: 'or' });
}
