// Checks the published tables whose rows are about a project and are not records: the side table and the evidence files.

import { coveringEntry, isHidden } from '../../../dataset/config/removed.ts';
import { eachProjectRow, rowEntry } from '../../../dataset/corpus/project-table.ts';
import { readLeniently } from '../../../dataset/git/source.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { EVIDENCE_FILES, EVIDENCE_KINDS } from '../../../dataset/storage/formats/evidence.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { type HeldOut, heldOutLine, loadHeldOut } from './held-out.ts';
import { promiseCollector } from './record-checks.ts';

/** Reports each row of a removed or held-out project, and each promise that the side table's fields break. */
export async function checkProjectRows(dataset: Dataset): Promise<Finding[]> {
  const { source, config, skip } = dataset;
  const heldOut = await loadHeldOut(dataset);
  const findings: Finding[] = [];
  const promises = promiseCollector(config);
  const state = promises.start();
  for await (const { fields, position } of eachProjectRow(source, config)) {
    const entry = rowEntry(fields, config, position);
    if (skip?.test(entry)) continue;
    promises.add(state, entry, position);
    findings.push(...checkRow(entry.role, position, config.removed, heldOut));
  }

  const hidden = config.removed.filter(isHidden);
  for (const kind of EVIDENCE_KINDS) {
    const file = EVIDENCE_FILES[kind];
    let lines: string[] | undefined;
    const byProject = new Map<string, Finding[]>();
    for (const { project, digest } of config.evidence?.[kind]?.values() ?? []) {
      if (!byProject.has(project)) byProject.set(project, checkRow({ project }, { file, line: 1 }, hidden, heldOut));
      for (const each of byProject.get(project) ?? []) {
        lines ??= (await readLeniently(source, file)).split('\n');
        findings.push({ ...each, line: lines.findIndex((line) => line.includes(digest)) + 1 });
      }
    }
  }
  return [...findings, ...promises.finish(state)];
}

/** The messages name no project, because CI logs may be public. */
function checkRow(
  role: Entry['role'],
  position: Position,
  removed: readonly string[],
  heldOut: HeldOut | undefined,
): Finding[] {
  const report = (code: Finding['code'], where: string): Finding[] => [
    finding(code, `This row's project is ${where}. Delete the row.`, position),
  ];
  if (coveringEntry(removed, role)) return report('removed-project', 'under `removed` in datasheet.yaml');
  const line = heldOutLine(heldOut, role);
  return line === undefined ? [] : report('held-out-overlap', `also on line ${line} of the held-out file`);
}
