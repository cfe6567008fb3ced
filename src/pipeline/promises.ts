import type { Config } from '../config/config.ts';
import type { Coverage } from '../figures/coverage.ts';
import type { Erratum } from '../ledger/errata.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Finding, finding } from '../model/finding.ts';
import { listed } from '../model/phrases.ts';
import type { Role } from '../model/record.ts';
import { disjointRoles } from '../promises/disjoint-splits.ts';
import { frozenFindings } from '../promises/frozen.ts';
import type { BaseChoice } from '../source/bases.ts';
import type { Dataset } from './dataset.ts';
import type { Observation } from './observe.ts';

/** The promises and claims that need no pass over the records. git and CEL are loaded only where they are needed. */
export async function standingPromises(
  dataset: Dataset,
  { figures, digests }: Observation,
  history: BaseChoice & { root: string; errata: Erratum[] },
): Promise<Finding[]> {
  const { source, config, isUnseen } = dataset;
  const isAppendOnly = config.promises.appendOnly && !isUnseen;
  return [
    isAppendOnly
      ? await (await import('./departures.ts')).appendOnlyFindings(history.root, dataset, { ...history, digests })
      : [],
    await frozenFindings(source, config),
    await stagedHeldOut(dataset),
    Object.keys(config.claims).length > 0 ? (await import('../promises/claims.ts')).claimFindings(figures, config) : [],
  ].flat();
}

async function stagedHeldOut({
  source,
  config: {
    promises: { heldOut: file },
  },
}: Dataset): Promise<Finding[]> {
  if (file === false || source.pathOnDisk || !(await source.open(file))) return [];
  return [
    finding(
      'held-out-published',
      `The held-out file is in ${source.name}, and would be published. Run \`git rm --cached\` on it, and ignore it.`,
      { file },
    ),
  ];
}

/** A promise with nothing to look at could never fail, and so must not be printed. */
export function requireSubjects({ config, files }: Dataset, { roles }: Coverage): void {
  const refuse = (promise: keyof Config['promises'], lack: string): never => {
    throw new DatasheetError(
      'bad-config',
      `\`promises.${promise}\` needs ${lack}, or switch the promise off.`,
      config.placeOf('promises', promise),
    );
  };
  const need = (promise: keyof Config['promises'], ...anyOf: Role[]): void => {
    if (!anyOf.some((role) => roles.has(role)))
      refuse(promise, `a ${listed(anyOf, { joiner: 'or' })}, and no record has one. Set \`roles.${anyOf[0]}\``);
  };
  if (config.promises.noDoctests) need('noDoctests', 'spec');
  if (config.promises.heldOut) need('heldOut', 'project', 'fingerprint');
  for (const role of disjointRoles(config)) {
    if (new Set(files.map(({ split }) => split)).size < 2)
      refuse('disjointSplits', 'two splits. Give them as `corpus: { test: test.jsonl, dev: dev.jsonl }`');
    need('disjointSplits', role);
  }
}
