import { type Failures, reportFailure } from '../../dataset/failures.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { finding } from '../../dataset/report/finding.ts';
import type { DatasheetError } from '../../dataset/text/failure.ts';
import { Engine } from './template/engine.ts';
import type { Templates } from './template/load.ts';
import { NotLoadedError } from './template/on-demand.ts';
import type { View } from './template/view.ts';

/** Runs the templates for one build, and collects its findings. */
export class Renderer {
  readonly findings: Finding[] = [];
  readonly view: View;
  readonly #failures: Failures;

  constructor(view: View, failures: Failures) {
    this.view = view;
    this.#failures = failures;
  }

  /** Makes a template engine. If it prints dashes in place of values, the first is reported as being in `output`. */
  engine(templates: Templates, output?: string): Engine {
    let isReported = output === undefined;
    return new Engine(templates, this.view, (error) => {
      reportFailure(this.#failures, error, isReported ? undefined : asDrift(`For now ${output} has a dash there.`));
      isReported = true;
    });
  }

  /** Makes an engine that prints the maintainer's own text alone, without the built-in blocks that it includes. */
  proseEngine(templates: Templates): Engine {
    const engine = this.engine(templates);
    for (const name of templates.blocks) engine.skipped.add(name);
    return engine;
  }

  /**
   * Runs `job`. If it fails, the finding ends with `consequence`, and the result is
   * undefined. `job` starts again if it reads a value that is loaded on demand, so it must run its templates first.
   */
  async attempt<Result>(job: () => Result | Promise<Result>, consequence?: string): Promise<Result | undefined> {
    try {
      return await job();
    } catch (error) {
      if (error instanceof NotLoadedError) return this.attempt(() => error.load().then(job), consequence);
      return reportFailure(this.#failures, error, asDrift(consequence));
    }
  }
}

function asDrift(consequence?: string): (error: DatasheetError) => Finding {
  return (error) => finding('drift', consequence ? `${error.message} ${consequence}` : error.message, error);
}
