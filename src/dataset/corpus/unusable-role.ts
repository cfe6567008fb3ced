import type { Role } from '../records/record.ts';
import { DatasheetError } from '../text/failure.ts';
import type { Position } from '../text/position.ts';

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
