/**
 * Thrown when a template reads an `OnDemand` value that is not loaded. Templates cannot wait, so the renderer calls
 * `load` and then runs the template again.
 */
export class NotLoadedError extends Error {
  readonly load: () => Promise<void>;

  constructor(load: () => Promise<void>) {
    super('A value was read before it was loaded.');
    this.load = load;
  }
}

/** A value of the view that is costly to find, and so is found only if some template reads it. */
export class OnDemand<Value> {
  /** Undefined until a template has asked for the value. */
  loaded?: { value: Value };
  readonly #load: () => Promise<Value>;

  constructor(load: () => Promise<Value>) {
    this.#load = load;
  }

  get(): Value {
    if (this.loaded) return this.loaded.value;
    throw new NotLoadedError(async () => {
      this.loaded = { value: await this.#load() };
    });
  }
}
