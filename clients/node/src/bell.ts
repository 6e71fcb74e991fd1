/** Wakes one waiting task, which then looks for itself at what has changed. */
export class Bell {
  #wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.#wake?.();
  };

  /** Resolves at the next ring, or after `ms`. */
  wait(ms?: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(this.ring, ms);
      this.#wake = (): void => {
        this.#wake = undefined;
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
