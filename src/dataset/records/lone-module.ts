import type { Entry } from './record.ts';

export const LONE_MODULE_ROLES = ['module', 'source', 'sourceAfter'] as const;

/** Whether a record is a module on its own: it holds the module before and after its fix, and cites no project. */
export function isLoneModule(role: Entry['role']): boolean {
  return role.project === undefined && LONE_MODULE_ROLES.every((name) => role[name] !== undefined);
}

/** Whether a record has no project to credit, and should have one. Code that cites a commit was taken from somewhere. */
export function lacksProject(role: Entry['role']): boolean {
  return role.project === undefined && !(isLoneModule(role) && role.commit === undefined);
}
