import { EVIDENCE_FILES } from '../../dataset/storage/formats/evidence.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { counted, shellWord } from '../../dataset/text/phrases.ts';
import { Throttled, UnclearRefusal } from '../../dataset/upstream/fetch-errors.ts';
import type { UpstreamError } from '../../dataset/upstream/repository.ts';
import { THROTTLED_REMEDY } from '../../dataset/upstream/retries.ts';

export interface ProjectFailure {
  project: string;
  error: UpstreamError;
}

/** The error that ends an audit in which some projects failed, and `skipped` others were then not tried. */
export function auditError(failures: ProjectFailure[], skipped: number): DatasheetError {
  const { project, error } = (failures.find((each) => each.error instanceof Throttled) ??
    failures[0]) as ProjectFailure;
  const untried = skipped > 0 ? `, of which ${counted(skipped, 'was', 'were')} not tried` : '';
  const cause = `${counted(failures.length + skipped, 'project')} could not be audited${untried} (${project}: ${error.message})`;
  let remedy = `Run this again: what is done is kept in ${EVIDENCE_FILES.caveats}.`;
  if (error instanceof Throttled) remedy = `${THROTTLED_REMEDY} What is done is kept in ${EVIDENCE_FILES.caveats}.`;
  if (error instanceof UnclearRefusal)
    remedy = `Its caveats are kept. If it is gone for good, delete its lines from ${EVIDENCE_FILES.caveats} and run this again, or run \`datasheet withhold --project ${shellWord(project)}\`.`;
  return new DatasheetError('network', `${cause}. ${remedy}`);
}
