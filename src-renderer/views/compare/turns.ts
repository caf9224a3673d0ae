type Task = () => Promise<void>;

/** Runs tasks one at a time, in the order that they were added. A task handles its own errors. */
export class Turns {
  #waiting: Task[] = [];
  #busy = false;
  readonly #onIdle: () => void;

  constructor(onIdle: () => void) {
    this.#onIdle = onIdle;
  }

  get isIdle(): boolean {
    return !this.#busy;
  }

  add(task: Task): void {
    this.#waiting.push(task);
    if (!this.#busy) void this.#drain();
  }

  /** Whatever `adding` adds comes before the tasks that wait already. */
  cutIn(adding: () => void): void {
    const later = this.#waiting.splice(0);
    try {
      adding();
    } finally {
      this.#waiting.push(...later);
    }
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    // A task may be added from an effect, which must not come to depend on what the task reads.
    await Promise.resolve();
    for (let task; (task = this.#waiting.shift());) await task();
    this.#busy = false;
    this.#onIdle();
  }
}
