import { type Failures, reportFailure } from '../../dataset/failures.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import type { DatasheetError } from '../../dataset/text/failure.ts';
import { codeBlock } from './markdown/slots.ts';
import type { Template } from './template/compile.ts';
import { Engine } from './template/engine.ts';
import type { Templates } from './template/load.ts';
import type { View } from './template/view.ts';
import type { OutdatedNumbers } from './typed-numbers/outdated.ts';

/** A tag that may place the `example` block, or read `page.example`. No built-in template places that block. */
const NEEDS_EXAMPLE = /\{\{(?:(?!\{\{|\}\}).)*\bexample\b(?!\.\w)/s;

/** Runs the templates for one build, and collects its findings. */
export class Renderer {
  readonly findings: Finding[] = [];
  readonly view: View;
  readonly templates: Templates;
  readonly outdated: OutdatedNumbers;
  /** The example record, once a template has read it. Null if there was none to give. */
  shownExample?: string | null;
  readonly #failures: Failures;
  #findExample?: () => Promise<string | undefined>;

  constructor(
    { view, templates, outdated }: Pick<Renderer, 'view' | 'templates' | 'outdated'>,
    failures: Failures,
    findExample: () => Promise<string | undefined>,
  ) {
    this.view = view;
    this.templates = templates;
    this.outdated = outdated;
    this.#failures = failures;
    this.#findExample = findExample;
  }

  /** Call this with the user's texts before they run. The example takes a pass of its own, and templates cannot wait. */
  async loadNeedsOf(texts: Pick<Template, 'text'>[]): Promise<void> {
    if (!this.#findExample || !texts.some(({ text }) => NEEDS_EXAMPLE.test(text))) return;
    const example = (await this.#findExample()) ?? null;
    this.#findExample = undefined;
    // The lock keeps the record only if a template reads it, and not for a tag that is never reached.
    Object.defineProperty(this.view.page, 'example', {
      get: () => {
        this.shownExample = example;
        return example === null ? null : codeBlock('json', example);
      },
    });
  }

  /** Makes a template engine. If it prints dashes in place of values, the first is reported as being in `output`. */
  engine(output?: string, templates = this.templates): Engine {
    let isReported = output === undefined;
    return new Engine(templates, this.view, (error) => {
      reportFailure(this.#failures, error, isReported ? undefined : asDrift(`For now ${output} has a dash there.`));
      isReported = true;
    });
  }

  /** Makes an engine that prints the maintainer's own text alone, without the built-in blocks that it includes. */
  proseEngine(): Engine {
    const engine = this.engine();
    for (const name of this.templates.blocks) engine.skipped.add(name);
    return engine;
  }

  /** Runs `job`. If it fails, the finding ends with `consequence`, and the result is undefined. */
  async attempt<Result>(job: () => Result | Promise<Result>, consequence?: string): Promise<Result | undefined> {
    try {
      return await job();
    } catch (error) {
      return reportFailure(this.#failures, error, asDrift(consequence));
    }
  }
}

function asDrift(consequence?: string): (error: DatasheetError) => Finding {
  return (error) => finding('drift', consequence ? `${error.message} ${consequence}` : error.message, error);
}
