import { printable } from '../../../dataset/text/phrases.ts';

/** The package index failed or refused, or its settings are wrong. The message never holds credentials. */
export class IndexError extends Error {
  override readonly name = 'IndexError';

  constructor(message: string) {
    super(printable(message));
  }
}
