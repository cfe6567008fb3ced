import type { Entry } from '../../../dataset/records/record.ts';

export interface Statement {
  text: string;
  /** Set if the text is only a function's documentation. The name is empty if the record does not give it. */
  functionName?: string;
}

/** Chooses the text that states a record's problem. Returns undefined if the record has none. */
export function statementOf({ fields, role }: Entry): Statement | undefined {
  const { problem_statement: stated, unit } = fields;
  if (typeof stated === 'string' && stated.trim()) return { text: stated };
  if (role.spec === undefined) return role.subject === undefined ? undefined : { text: role.subject };
  const isOfFunction = role.granularity?.toLowerCase() === 'function';
  return { text: role.spec, functionName: isOfFunction ? String(unit ?? '') : undefined };
}
