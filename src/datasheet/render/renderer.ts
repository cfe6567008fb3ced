import type { Finding } from '../../dataset/report/finding.ts';
import { finding } from '../../dataset/report/finding.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { Engine } from './template/engine.ts';
import type { Templates } from './template/load.ts';
import { NotLoadedError } from './template/on-demand.ts';
import type { View } from './template/view.ts';

/** Runs the templates for one build, and collects its findings. In a takedown, no template can stop the build. */
export class Renderer {
  readonly findings: Finding[] = [];
  readonly view: View;
  readonly #isTakedown: boolean;

  constructor(view: View, isTakedown = false) {
    this.view = view;
    this.#isTakedown = isTakedown;
  }

  /**
   * Makes a template engine. In a takedown it prints a dash for a value that it cannot look up, so pass it to
   * `reportDashes` afterwards.
   */
  engine(templates: Templates): Engine {
    return new Engine(templates, this.view, { printsDashes: this.#isTakedown });
  }

  /** Makes an engine that prints the maintainer's own text alone, without the built-in blocks that it includes. */
  proseEngine(templates: Templates): Engine {
    const engine = this.engine(templates);
    for (const name of templates.blocks) engine.skipped.add(name);
    return engine;
  }

  /**
   * Adds a finding if the engine printed a dash in place of a value. `file` is how the message refers to the output.
   */
  reportDashes({ dashes: [first] }: Engine, file: string): void {
    if (first) this.findings.push(finding('drift', `${first.message} For now ${file} has a dash there.`, first));
  }

  /**
   * Runs `job`. In a takedown, a `DatasheetError` becomes a finding that ends with `consequence`, and the result is
   * undefined. `job` starts again if it reads a value that is loaded on demand, so it must run its templates first.
   */
  async attempt<Result>(job: () => Result | Promise<Result>, consequence?: string): Promise<Result | undefined> {
    try {
      return await job();
    } catch (error) {
      if (error instanceof NotLoadedError) return this.attempt(() => error.load().then(job), consequence);
      if (!this.#isTakedown || !(error instanceof DatasheetError)) throw error;
      this.findings.push(finding('drift', consequence ? `${error.message} ${consequence}` : error.message, error));
      return undefined;
    }
  }
}
