// One use of a client's method: its attempts, the waits between them, and its cancellation.

import { status as Code } from "@grpc/grpc-js";

import { Bell } from "./bell.js";
import { Call, type Ending, isLost } from "./call.js";
import { ProtocolError, RefusedError, SetupError, UnavailableError } from "./errors.js";
import type { Link, Method } from "./link.js";
import { findMistake, isNoSuchHost } from "./mistakes.js";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 3000;
/** A silence uses up as many retries as take 30 seconds. */
const SILENCE_COST = 10;
const NO_HOST_ATTEMPTS = 3;

export class Job {
  readonly bell = new Bell();
  readonly #link: Link;
  readonly #parts: { stop(): void }[] = [];
  #call: Call | undefined;
  #stopped: { reason: unknown } | undefined;
  #attempts = 0;
  #retriesUsed = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  get timeoutMs(): number {
    return this.#link.settings.timeoutMs;
  }

  /** Starts an attempt, in place of any earlier one. */
  open(method: Method, readAhead?: number): Call {
    this.check();
    this.#call?.cancel();
    return (this.#call = new Call(this.#link.open(method), this.bell, readAhead));
  }

  /** Makes `part` stop when the job does. */
  own<T extends { stop(): void }>(part: T): T {
    this.#parts.push(part);
    return part;
  }

  /** Cancels the attempt, and makes `check` throw `reason`. */
  stop(reason?: unknown): void {
    this.#stopped ??= { reason };
    this.#call?.cancel();
    for (const part of this.#parts.splice(0)) part.stop();
    this.bell.ring();
  }

  check(): void {
    if (this.#stopped) throw this.#stopped.reason;
  }

  /** A result has come, so earlier failures no longer count. */
  progress(): void {
    this.#link.proven = true;
    this.#attempts = this.#retriesUsed = 0;
  }

  /** Waits before another attempt, or throws if there should be none. */
  async recover(ending: Ending): Promise<void> {
    this.check();
    if (!isLost(ending)) throw refusal(ending);
    const { settings, proven } = this.#link;
    const address = `${settings.host}:${settings.port}`;
    const silent = ending.code === Code.DEADLINE_EXCEEDED;
    const mistake = proven || silent ? undefined : await findMistake(settings, ending.details);
    if (mistake) throw new SetupError(`cannot use ${address}: ${mistake}`);

    const attempts = (this.#attempts += 1);
    const noHost = !proven && isNoSuchHost(ending.details) && attempts >= NO_HOST_ATTEMPTS;
    if (noHost || this.#retriesUsed >= settings.retries) {
      const last = ending.code === Code.OK ? "the call ended too early" : ending.details.trim();
      throw new UnavailableError(
        `no worker answered at ${address} in ${attempts} attempt${attempts > 1 ? "s" : ""} ` +
          `(${last}); check that "gridjudge serve" runs there, and that no proxy cuts long streams`,
      );
    }
    this.#retriesUsed += silent ? SILENCE_COST : 1;
    // From 75% to 100%, so that callers who failed together do not return together.
    const wait = Math.min(FIRST_WAIT_MS * 2 ** (attempts - 1), LONGEST_WAIT_MS);
    const until = performance.now() + wait * (1 - Math.random() / 4);
    while (performance.now() < until) {
      this.check();
      await this.bell.wait(until - performance.now());
    }
  }

  /** Makes a unary call. */
  async ask(method: Method, request: Uint8Array): Promise<Buffer> {
    for (;;) {
      const call = this.open(method);
      call.send(request);
      call.finish();
      while (!call.ending) await call.expect(this.timeoutMs);
      if (call.ending.code === Code.OK) {
        const response = call.take();
        if (!response) throw new ProtocolError("it is empty");
        this.progress();
        return response;
      }
      await this.recover(call.ending);
    }
  }
}

function refusal({ code, details }: Ending): Error {
  if (code === Code.UNIMPLEMENTED) {
    return new SetupError(
      `the server is not a worker, or is older than this package; check the port (${details})`,
    );
  }
  const advice =
    code === Code.UNAUTHENTICATED ? "; give the worker's token as token or GRIDJUDGE_TOKEN" : "";
  return new RefusedError(Code[code].toLowerCase(), details + advice);
}
