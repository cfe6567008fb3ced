import type { Entry } from './record.ts';

/** Whether a record is a module on its own: it holds the module before and after its fix, and cites no project. */
export function isLoneModule({ project, module, source, sourceAfter }: Entry['role']): boolean {
  return project === undefined && module !== undefined && source !== undefined && sourceAfter !== undefined;
}
