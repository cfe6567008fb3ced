import { gt, valid } from '@renovatebot/pep440';
import { distinct } from '../../../../dataset/text/order.ts';
import { normalizedPackageName } from '../package-name.ts';
import { extrasIn, markerFor } from './marker.ts';
import { purposeOf } from './purpose.ts';
import type { Manifests } from './read.ts';
import { formatRequirement, parseRequirement, requirementName } from './requirement.ts';
import { isUnneededTool } from './unneeded-tools.ts';

/** What building the project reported: Requires-Dist lines with their `extra` markers, and setup()'s tests_require. */
interface BuiltMetadata {
  name: string;
  requiresDist: string[];
  testsRequire: string[];
}

interface RequirementSets {
  /** The runtime dependencies. */
  required: string[];
  forTests: string[];
  /** All else that a test might need. */
  others: string[];
}

/** Sorts a project's requirements by how surely its tests need them. No line is in two sets. */
export function requirementSets(manifests: Manifests, built?: BuiltMetadata): RequirementSets {
  const ownNames = [manifests.name, built?.name].flatMap((name) => (name ? normalizedPackageName(name) : []));
  const runtime = built?.requiresDist.length ? built.requiresDist : manifests.dependencies;
  const extras = new Map(Object.entries(manifests.extras).map(([name, lines]) => [normalizedPackageName(name), lines]));
  for (const [name, lines] of builtExtras(built?.requiresDist ?? [])) extras.set(name, lines);

  /** Cleans an extra's lines, and replaces the project's references to itself by the extras that they name. */
  function expand(lines: string[], extra = '', conditions: string[] = [], seen = new Set<string>()): string[] {
    return lines.flatMap((line) => {
      const requirement = parseRequirement(line);
      const marker = requirement?.marker ? markerFor(requirement.marker, extra) : true;
      if (!requirement || !marker) return [];
      const all = marker === true ? conditions : distinct([...conditions, marker]);
      if (!ownNames.includes(normalizedPackageName(requirement.name))) {
        const bracketed = all.map((part) => (all.length > 1 && part.includes(' or ') ? `(${part})` : part));
        return formatRequirement({ ...requirement, marker: bracketed.join(' and ') });
      }
      return requirement.extras.map(normalizedPackageName).flatMap((name) => {
        const key = `${name};${marker}`;
        if (seen.has(key)) return [];
        seen.add(key);
        return expand(extras.get(name) ?? [], name, all, seen);
      });
    });
  }
  const ofExtras = (names: string[]): string[] => names.flatMap((name) => expand(extras.get(name) ?? [], name));
  const extrasFor = (purpose: string): string[] => [...extras.keys()].filter((name) => purposeOf(name) === purpose);

  const required = distinct(expand(runtime));
  const forTests = needed([
    ...ofExtras([...extrasFor('test'), ...manifests.testExtras.map(normalizedPackageName)]),
    ...expand([...manifests.testRequirements, ...(built?.testsRequire ?? [])]),
  ]).filter((line) => !required.includes(line));
  // Another list's bounds on a package that is installed anyway could only cause a conflict.
  const installed = new Set([...required, ...forTests].map(withoutVersion));
  const others = needed([...ofExtras(extrasFor('other')), ...expand(manifests.otherRequirements)]).filter(
    (line) => !installed.has(withoutVersion(line)),
  );
  return { required, forTests, others };
}

function builtExtras(requiresDist: string[]): Map<string, string[]> {
  const extras = new Map<string, string[]>();
  for (const line of requiresDist) {
    for (const name of extrasIn(parseRequirement(line)?.marker ?? ''))
      extras.set(name, [...(extras.get(name) ?? []), line]);
  }
  return extras;
}

/** Leaves out development tools, and all but the newest pin where two lists pin one package differently. */
function needed(lines: string[]): string[] {
  const newest = new Map<string, string>();
  for (const line of lines) {
    const version = pinOf(line);
    const known = newest.get(withoutVersion(line));
    if (version && (!known || gt(version, known))) newest.set(withoutVersion(line), version);
  }
  return distinct(lines).filter(
    (line) =>
      !isUnneededTool(requirementName(line)) && (!pinOf(line) || pinOf(line) === newest.get(withoutVersion(line))),
  );
}

function pinOf(line: string): string | null {
  const specifier = parseRequirement(line)?.specifier ?? '';
  return specifier.startsWith('==') ? valid(specifier.slice(2)) : null;
}

function withoutVersion(line: string): string {
  const { extras, marker } = parseRequirement(line) ?? {};
  return JSON.stringify([requirementName(line), extras, marker]);
}
