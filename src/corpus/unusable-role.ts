import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import type { Role } from '../model/record.ts';

/**
 * Thrown when a record's value cannot be used for a role. `init` catches it, and tries another column for that role.
 */
export class UnusableRoleError extends DatasheetError {
  readonly role: Role;

  constructor(role: Role, message: string, position: Position) {
    super('bad-input', message, position);
    this.role = role;
  }
}
