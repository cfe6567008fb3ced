import type { MiningEvent, Opened, OutcomeName } from './outcome.ts';

export type OutcomeCounts = Partial<Record<OutcomeName, number>>;

export interface ProjectFunnel {
  project: string;
  opened: Opened;
  counts: OutcomeCounts;
  /** `id` is that of the record, where one was kept. */
  outcomes: { commit: string; ticket?: string; outcome: OutcomeName; reason?: string; id?: unknown }[];
}

/** Counts what became of each project's commits. Of held-out projects it keeps only totals, which name none. */
export class Funnel {
  readonly projects: ProjectFunnel[] = [];
  readonly heldOut = { projects: 0, refused: 0, failed: 0, commits: 0, counts: {} as OutcomeCounts };
  readonly #totals: OutcomeCounts = {};

  add(event: MiningEvent, isHeldOut: boolean): void {
    if ('opened' in event) {
      const { project, opened } = event;
      if (isHeldOut) this.#addHeldOutProject(opened);
      else this.projects.push({ project: project.name, opened, counts: {}, outcomes: [] });
      return;
    }
    const { commit, ticket, outcome, reason, record } = event;
    const current = isHeldOut ? undefined : this.projects.at(-1);
    for (const counts of [(current ?? this.heldOut).counts, this.#totals]) counts[outcome] = (counts[outcome] ?? 0) + 1;
    current?.outcomes.push({ commit, ticket, outcome, reason, id: record?.id });
  }

  get projectCount(): number {
    return this.projects.length + this.heldOut.projects;
  }

  get failedProjects(): number {
    return this.heldOut.failed + this.projects.filter(({ opened }) => opened.status === 'failed').length;
  }

  total(outcome: OutcomeName): { all: number; heldOut: number } {
    return { all: this.#totals[outcome] ?? 0, heldOut: this.heldOut.counts[outcome] ?? 0 };
  }

  /** How many projects are finished, and a few words on the outcomes so far. */
  progress(): { done: number; detail: string } {
    const seen = Object.values(this.#totals).reduce((a, b) => a + b, 0);
    return { done: Math.max(this.projectCount - 1, 0), detail: `${this.#totals.kept ?? 0} kept of ${seen} looked at` };
  }

  toJson(): object {
    const projects = this.projects.map(({ project, opened, ...rest }) => ({
      project,
      ...opened,
      language: undefined,
      ...rest,
    }));
    return { projects, heldOut: this.heldOut };
  }

  #addHeldOutProject(opened: Opened): void {
    this.heldOut.projects++;
    if (opened.status === 'mined') this.heldOut.commits += opened.commits;
    else this.heldOut[opened.status]++;
  }
}
