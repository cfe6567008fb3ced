import { Unresolvable } from '../toolchain/errors.ts';
import { requirementName } from './manifests/requirement.ts';
import type { Resolution, Resolver, Target } from './resolver.ts';

export interface Requirements {
  required: string[];
  /** Each of these is dropped, or loses its version bounds, if it cannot be had together with the rest. */
  optional?: string[];
}

/** Resolves the required packages, with as many of the optional ones as fit. A binary search finds those that do not fit. */
export async function resolveLeniently(
  resolver: Resolver,
  { required, optional = [] }: Requirements,
  target: Target,
): Promise<Resolution> {
  const attempt = (requirements: string[]): Promise<Resolution | undefined> =>
    resolver.resolve(requirements, target).catch((error) => {
      if (!(error instanceof Unresolvable)) throw error;
      return undefined;
    });
  const whole = optional.length > 0 && (await attempt([...required, ...optional]));
  if (whole) return whole;

  const kept = [...required];
  let resolution = await resolver.resolve(kept, target);
  const add = async (more: string[]): Promise<void> => {
    const larger = await attempt([...kept, ...more]);
    if (!larger) return addParts(more);
    kept.push(...more);
    resolution = larger;
  };
  const addParts = async (more: string[]): Promise<void> => {
    const half = Math.floor(more.length / 2);
    if (half > 0) for (const part of [more.slice(0, half), more.slice(half)]) await add(part);
    else if (more.some((requirement) => withoutBounds(requirement) !== requirement)) await add(more.map(withoutBounds));
  };
  await addParts(optional);
  return resolution;
}

/** Returns a requirement without its version bounds, but with its marker. */
export function withoutBounds(requirement: string): string {
  return [requirementName(requirement), ...requirement.split(';').slice(1)].join(';');
}
