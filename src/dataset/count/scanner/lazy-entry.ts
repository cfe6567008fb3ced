import type { RoleReader } from '../../corpus/roles.ts';
import type { Entry, Fields } from '../../records/record.ts';
import type { Position } from '../../text/position.ts';

/**
 * A record whose roles are read only on first use, because reading them takes longer than parsing the record. This
 * misses no invalid role: the roles were already checked on the first record of each group that this record is in.
 */
export class LazyEntry implements Entry {
  readonly fields: Fields;
  readonly split: string | undefined;
  readonly #position: Position;
  readonly #withRoles: RoleReader;
  #entry?: Entry;

  constructor(fields: Fields, split: string | undefined, position: Position, withRoles: RoleReader) {
    this.fields = fields;
    this.split = split;
    this.#position = position;
    this.#withRoles = withRoles;
  }

  get role(): Entry['role'] {
    return this.#read().role;
  }

  get columns(): Entry['columns'] {
    return this.#read().columns;
  }

  get isIdentified(): Entry['isIdentified'] {
    return this.#read().isIdentified;
  }

  get project(): Entry['project'] {
    return this.#read().project;
  }

  #read(): Entry {
    this.#entry ??= this.#withRoles(this.fields, this.#position);
    return this.#entry;
  }
}
