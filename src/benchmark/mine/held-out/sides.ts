import { createHmac } from 'node:crypto';
import { projectKey } from '../../../dataset/records/project.ts';
import { type Decisions, decisionFinder, saltedDigest } from '../../../dataset/storage/formats/decisions.ts';
import { secretSalt, withSecretSalt } from '../../../dataset/storage/formats/salt.ts';
import { groupBy } from '../../../dataset/text/order.ts';
import type { Ancestry } from '../../../dataset/upstream/ancestry.ts';
import { commitKey, noteRecords, type RecordKeys } from '../../../datasheet/for-benchmark.ts';
import type { KnownRecords } from '../corpus/known-records.ts';
import type { MiningEvent } from '../outcome.ts';
import type { Project } from '../project-list.ts';

const ON_BOTH_SIDES =
  'A project was not mined, since it has public records and its history has a held-out fix. Move all its records to one side.';

/**
 * Decides whether each project's records are public or held out. A project stays on the side that has its records, or
 * those of a project with the same history. Any other is held out if its position, which only the secret salt reveals,
 * is below the share.
 */
export class Sides {
  readonly secret: Buffer | undefined;
  readonly #share: number;
  readonly #known: KnownRecords;
  readonly #isNoted: Record<'public' | 'heldOut', (commit: string) => unknown>;
  /** The projects that this run has opened, by key. */
  readonly #opened = new Map<string, { isHeldOut: boolean; root?: string }>();

  constructor(known: KnownRecords, decisions: Decisions, share: number, secret: Buffer | undefined) {
    this.secret = secret;
    this.#share = share;
    this.#known = known;
    const secretLines = decisions.all.filter(({ salt }) => secret && salt === secretSalt(secret).label);
    this.#isNoted = {
      public: decisionFinder(decisions.ofKind('mined'), 'history'),
      heldOut: decisionFinder(
        secretLines.map((each) => withSecretSalt(each, secret)),
        'history',
      ),
    };
  }

  /** Until `assign` has passed a project's first event, this goes by the name alone. */
  isHeldOut(project: Project): boolean {
    return this.#opened.get(projectKey(project.name))?.isHeldOut ?? this.#decide(project);
  }

  /** Whether a project is held out, or may turn out to be once its history has been read. */
  mayBeHeldOut(project: Project): boolean {
    const key = projectKey(project.name);
    const isSettled = this.#opened.has(key) || this.#known.public.projects.has(key);
    return this.isHeldOut(project) || (!isSettled && (this.#share > 0 || this.#known.heldOut.projects.size > 0));
  }

  rootOf({ name }: Project): string | undefined {
    return this.#opened.get(projectKey(name))?.root;
  }

  /** Gives each project its side as it is opened. Refuses one whose new public records would hold a held-out fix. */
  async *assign(events: AsyncIterable<MiningEvent>, onNote?: (note: string) => void): AsyncIterable<MiningEvent> {
    let isRefused = false;
    for await (const event of events) {
      if ('opened' in event) {
        const { project, ancestry } = event;
        const commits = Array.from(ancestry?.parents.keys() ?? [], commitKey);
        // A project that a limit paused is opened again, and must stay on its side.
        const earlier = this.#opened.get(projectKey(project.name));
        const isHeldOut = earlier?.isHeldOut ?? this.#decide(project, ancestry && { ...ancestry, commits });
        isRefused = !isHeldOut && commits.some((commit) => this.#known.heldOut.commits.has(commit));
        this.#opened.set(projectKey(project.name), {
          isHeldOut: isHeldOut || isRefused,
          root: ancestry?.root ?? earlier?.root,
        });
        if (isRefused) onNote?.(ON_BOTH_SIDES);
        yield { project, opened: isRefused ? { status: 'refused', reason: ON_BOTH_SIDES } : event.opened };
      } else if (!isRefused) yield event;
    }
  }

  /** Notes the first commit of each project that has records, the public records just `added`, and those held out. */
  note(decisions: Decisions, { inCorpus, heldOut }: KnownRecords, added: RecordKeys[]): void {
    const addedTo = groupBy(added, ({ project = '' }) => projectKey(project));
    const rootsIn = (projects: Set<string>): RecordKeys[] =>
      [...this.#opened].flatMap(([project, { root }]) =>
        root && projects.has(project)
          ? { project, keys: addedTo.get(project)?.flatMap(({ keys }) => keys) ?? [], commits: [commitKey(root)] }
          : [],
      );
    // Whoever guesses a name can confirm it in a public project's line, so that line goes if the project is now held out.
    const minedLine = decisionFinder(decisions.ofKind('mined'), 'names');
    const outdated = new Set(Array.from(heldOut.projects, (project) => minedLine(project)));
    decisions.all = decisions.all.filter((each) => !outdated.has(each) && !(this.secret && each.count !== undefined));
    noteRecords(decisions, 'mined', rootsIn(inCorpus));
    // A restored record that is mined again can be deleted again.
    for (const line of added.length > 0 ? decisions.ofKind('restored') : []) {
      const back = new Set(added.flatMap(({ keys }) => keys.map((key) => saltedDigest(line.salt, key))));
      line.records = line.records.filter((digest) => !back.has(digest));
    }
    if (!this.secret) {
      const count = heldOut.records.length;
      if (count > 0) decisions.add({ kind: 'held-out', salt: '', names: [], history: [], records: [], count });
      return;
    }
    const { label, salt } = secretSalt(this.secret);
    decisions.add({
      kind: 'held-out',
      salt: label,
      names: [],
      history: rootsIn(heldOut.projects).flatMap(({ commits }) => commits.map((key) => saltedDigest(salt, key))),
      records: heldOut.records.map((key) => saltedDigest(salt, key)),
    });
  }

  #decide({ name }: Project, history?: Pick<Ancestry, 'root'> & { commits: string[] }): boolean {
    const key = projectKey(name);
    if (this.#known.public.projects.has(key)) return false;
    if (this.#known.heldOut.projects.has(key)) return true;
    const sharesHistory = (side: 'public' | 'heldOut'): boolean =>
      history !== undefined &&
      (history.commits.some((commit) => this.#known[side].commits.has(commit) || this.#isNoted[side](commit)) ||
        [...this.#opened.values()].some(
          ({ root, isHeldOut }) => root === history.root && isHeldOut === (side === 'heldOut'),
        ));
    if (sharesHistory('heldOut')) return true;
    return !sharesHistory('public') && this.secret !== undefined && positionOf(key, this.secret) < this.#share;
  }
}

/** Gives a project a number from 0 up to but not including 1. A change here would move projects between the sides. */
function positionOf(key: string, salt: Buffer): number {
  return createHmac('sha256', salt).update(key).digest().readUIntBE(0, 6) / 2 ** 48;
}
