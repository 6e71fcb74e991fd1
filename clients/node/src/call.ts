// One attempt at a call, which tells a busy worker from a frozen one.

import { status as Code, type StatusObject } from "@grpc/grpc-js";

import type { Bell } from "./bell.js";
import type { Lease } from "./link.js";

export type Ending = Pick<StatusObject, "code" | "details">;

/** Time for waiting data to be read, in case it was this process that stood still. */
const GRACE_MS = 50;

export class Call {
  /** Set once the call has ended. Responses may still be waiting in `take`. */
  ending: Ending | undefined;
  readonly #lease: Lease;
  readonly #bell: Bell;
  #responses: Buffer[] = [];
  #heard = 0;
  /** The time spent in `expect` since the last response. */
  #silentMs = 0;

  /** It stops reading while `readAhead` responses wait to be taken. */
  constructor(lease: Lease, bell: Bell, readAhead = Infinity) {
    this.#lease = lease;
    this.#bell = bell;
    const { stream } = lease;
    stream.on("data", (response: Buffer) => {
      this.#heard += 1;
      this.#silentMs = 0;
      if (response.length > 0 && this.#responses.push(response) >= readAhead) stream.pause();
      bell.ring();
    });
    stream.on("error", () => undefined); // The status says the same.
    stream.on("status", (status: StatusObject) => {
      const end = (): void => {
        this.#end(status);
      };
      if (stream.readableEnded) end();
      else stream.on("end", end);
    });
  }

  send(request: Uint8Array): void {
    if (!this.ending) this.#lease.stream.write(request);
  }

  /** Tells the worker that nothing more will be sent. */
  finish(): void {
    if (!this.ending && !this.#lease.stream.writableEnded) this.#lease.stream.end();
  }

  /** The next response that has come and is not a heartbeat. */
  take(): Buffer | undefined {
    const response = this.#responses.shift();
    if (!response) this.#lease.stream.resume();
    return response;
  }

  /** Waits for the bell while the worker owes something. Too long a silence ends the call. */
  async expect(patienceMs: number): Promise<void> {
    const [heard, start] = [this.#heard, performance.now()];
    const leftMs = patienceMs - this.#silentMs;
    await this.#bell.wait(leftMs > 0 ? leftMs : GRACE_MS);
    if (this.#heard !== heard) return;
    this.#silentMs = Math.min(
      this.#silentMs + performance.now() - start,
      leftMs > 0 ? patienceMs : Infinity,
    );
    if (this.#silentMs >= patienceMs + GRACE_MS) {
      const details = `nothing came for ${patienceMs / 1000} s`;
      this.#end({ code: Code.DEADLINE_EXCEEDED, details });
    }
  }

  cancel(): void {
    this.#end({ code: Code.CANCELLED, details: "cancelled" }, false);
  }

  #end(ending: Ending, failed = ending.code !== Code.OK): void {
    if (this.ending) return;
    this.ending = ending;
    this.#lease.stream.cancel();
    this.#lease.stream.resume();
    this.#lease.release(failed && isLost(ending));
    this.#bell.ring();
  }
}

const LOST = new Set([
  Code.OK,
  Code.ABORTED,
  Code.CANCELLED,
  Code.DEADLINE_EXCEEDED,
  Code.INTERNAL,
  Code.UNAVAILABLE,
  Code.UNKNOWN,
]);

/** Whether a call that ended so, with results missing, is worth another attempt. */
export function isLost({ code }: Ending): boolean {
  return LOST.has(code);
}
