import type { MiningEvent, Opened, OutcomeName } from './outcome.ts';

export type OutcomeCounts = Partial<Record<OutcomeName, number>>;

export interface ProjectFunnel {
  project: string;
  isHeldOut: boolean;
  /** False while the project has commits left, as when a limit or an interrupt came first. */
  hasEnded: boolean;
  opened: Opened;
  counts: OutcomeCounts;
  /** `id` is that of the record, where one was kept. */
  outcomes: { commit: string; ticket?: string; outcome: OutcomeName; reason?: string; id?: unknown }[];
}

type HeldOutTotals = Record<'projects' | 'refused' | 'failed' | 'commits', number> & { counts: OutcomeCounts };

/** Counts what became of each project's commits. Of held-out projects it reports only totals, which name none. */
export class Funnel {
  readonly #byName = new Map<string, ProjectFunnel>();
  readonly #totals: OutcomeCounts = {};
  readonly #heldOutTotals: OutcomeCounts = {};
  readonly #onEnd: ((project: ProjectFunnel) => void) | undefined;
  #ended = 0;

  /** `onEnd` is called once for each project that ends, unless it is held out. */
  constructor(onEnd?: (project: ProjectFunnel) => void) {
    this.#onEnd = onEnd;
  }

  add(event: MiningEvent, isHeldOut: boolean): void {
    const { name } = event.project;
    if ('opened' in event) {
      const fresh = { project: name, isHeldOut, hasEnded: false, counts: {}, outcomes: [] };
      this.#byName.set(name, { ...fresh, ...this.#byName.get(name), opened: event.opened });
    }
    const current = this.#byName.get(name) as ProjectFunnel;
    if ('outcome' in event) {
      const { commit, ticket, outcome, reason, record } = event;
      for (const counts of [current.counts, this.#totals, ...(isHeldOut ? [this.#heldOutTotals] : [])])
        counts[outcome] = (counts[outcome] ?? 0) + 1;
      current.outcomes.push({ commit, ticket, outcome, reason, id: record?.id });
    }
    const { opened, outcomes, hasEnded } = current;
    if (hasEnded || (opened.status === 'mined' && outcomes.length < opened.steps)) return;
    current.hasEnded = true;
    this.#ended++;
    if (!isHeldOut) this.#onEnd?.(current);
  }

  /** Looks up any project that has been opened, even a held-out one. */
  of(name: string): ProjectFunnel | undefined {
    return this.#byName.get(name);
  }

  /** The projects that may be named. */
  get projects(): ProjectFunnel[] {
    return [...this.#byName.values()].filter(({ isHeldOut }) => !isHeldOut);
  }

  get heldOut(): HeldOutTotals {
    const totals = { projects: 0, refused: 0, failed: 0, commits: 0, counts: this.#heldOutTotals };
    for (const { isHeldOut, opened } of this.#byName.values()) {
      if (!isHeldOut) continue;
      totals.projects++;
      if (opened.status === 'mined') totals.commits += opened.commits;
      else totals[opened.status]++;
    }
    return totals;
  }

  get projectCount(): number {
    return this.#byName.size;
  }

  get failedProjects(): number {
    return [...this.#byName.values()].filter(({ opened }) => opened.status === 'failed').length;
  }

  total(outcome: OutcomeName): { all: number; heldOut: number } {
    return { all: this.#totals[outcome] ?? 0, heldOut: this.#heldOutTotals[outcome] ?? 0 };
  }

  /** How many projects are finished, and a few words on the outcomes so far. */
  progress(): { done: number; detail: string } {
    const seen = Object.values(this.#totals).reduce((a, b) => a + b, 0);
    return { done: this.#ended, detail: `${this.#totals.kept ?? 0} kept of ${seen} looked at` };
  }

  toJson(): object {
    const projects = this.projects.map(({ project, opened, counts, outcomes }) => ({
      project,
      ...opened,
      language: undefined,
      steps: undefined,
      counts,
      outcomes,
    }));
    return { projects, heldOut: this.heldOut };
  }
}
