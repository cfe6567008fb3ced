import type { Collector } from '../../../dataset/records/collector.ts';

/**
 * The values that a custom figure may read after the pass: the corpus's figures, or those of the row it is nested in.
 * `records` is the denominator of a `share`, and `items` that of an `itemShare`.
 */
export type Scope = { records: number } & Record<string, unknown>;

/** A collector whose result is a function, because the figure can be computed only once its `Scope` is known. */
export type DeferredCollector<Figure, State = unknown> = Collector<State, (scope: Scope) => Figure>;
