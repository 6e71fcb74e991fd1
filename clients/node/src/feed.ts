// Draws on the caller's iterator, a bounded way ahead of the results.

import { setImmediate as nextTurn } from "node:timers/promises";

import { Bell } from "./bell.js";
import { CHUNK_BYTES, type Item, sizeOf } from "./wire.js";

export type Source<T> = Iterable<T> | AsyncIterable<T>;

const WINDOW_BYTES = 4 << 20;
/** The longest that drawing may keep the event loop from sending and reading. */
const TURN_MS = 10;

export class Feed<T> {
  /** The items that are drawn and have no result yet. */
  readonly items: Item[] = [];
  /** Set once the iterator has ended, or has thrown. */
  end: { failed: boolean; error?: unknown } | undefined;
  readonly #iterator: Iterator<T> | AsyncIterator<T>;
  readonly #kind: "array" | "sync" | "async";
  readonly #room = new Bell();
  #bytes = 0;

  /** It takes the iterator at once, because `readline` drops the lines that come before that. */
  constructor(source: Source<T>) {
    const given: unknown = source;
    const isList = typeof given === "object" && given !== null && !ArrayBuffer.isView(given);
    if (isList && Symbol.asyncIterator in source) {
      [this.#iterator, this.#kind] = [source[Symbol.asyncIterator](), "async"];
    } else if (isList && Symbol.iterator in source) {
      this.#iterator = source[Symbol.iterator]();
      this.#kind = Array.isArray(source) ? "array" : "sync";
    } else {
      throw new TypeError("expected an array, an iterable or an async iterable");
    }
  }

  /** Draws in the background, and rings `bell` when there is something new. */
  start(encode: (value: T) => Item, maxItems: number, bell: Bell): void {
    this.#draw(encode, maxItems, bell)
      .catch((error: unknown) => (this.end ??= { failed: true, error }))
      .finally(bell.ring);
  }

  /** Forgets the first `count` items, whose results the caller has taken. */
  release(count: number): void {
    for (const item of this.items.splice(0, count)) this.#bytes -= sizeOf(item);
    this.#room.ring();
  }

  /** Closes the iterator. One that waits for its next item may never answer, so this does not wait. */
  stop(): void {
    if (this.end) return;
    this.end = { failed: false };
    this.#room.ring();
    const close = async (): Promise<unknown> => await this.#iterator.return?.();
    close().catch(() => undefined);
  }

  async #draw(encode: (value: T) => Item, maxItems: number, bell: Bell): Promise<void> {
    let [turnStart, turnBytes, announced] = [performance.now(), 0, false];
    // Not at once, so that the items of one turn of the event loop share a request.
    const announce = (): void => {
      announced = false;
      bell.ring();
    };
    for (let first = true; !this.#hasEnded(); first = false) {
      const start = performance.now();
      const drawn = this.#iterator.next();
      const step = this.#kind === "async" ? await drawn : (drawn as IteratorResult<T>);
      if (step.done || this.#hasEnded()) break;
      // No result can arrive while a synchronous iterator works, so a slow one waits for each.
      const slow = this.#kind === "sync" && (first || performance.now() - start > TURN_MS);

      const item = encode(step.value);
      const size = sizeOf(item);
      this.items.push(item);
      this.#bytes += size;
      turnBytes += size;
      if (!announced) setImmediate(announce);
      announced = true;

      while (this.#isFull(slow ? 1 : maxItems) && !this.#hasEnded()) await this.#room.wait();
      if (turnBytes >= CHUNK_BYTES || start - turnStart > TURN_MS) {
        await nextTurn();
        [turnStart, turnBytes] = [performance.now(), 0];
      }
    }
    this.end ??= { failed: false };
  }

  #isFull(maxItems: number): boolean {
    return this.items.length >= maxItems || this.#bytes >= WINDOW_BYTES;
  }

  #hasEnded(): boolean {
    return this.end !== undefined;
  }
}
