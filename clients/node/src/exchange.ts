// Sends a feed's items over a stream, and gives one reply for each, in order. If the stream is
// lost, a new one carries the items that have no reply yet.

import { type Call, isLost } from "./call.js";
import { ProtocolError } from "./errors.js";
import type { Feed } from "./feed.js";
import type { Job } from "./job.js";
import type { Method } from "./link.js";
import { chunks, type Encoded, type Unfit } from "./wire.js";

/** The summary only confirms what has come, so it is not worth a long wait. */
const CLOSING_MS = 5000;

/** What one response says. */
export interface Read<Reply> {
  /** The worker has accepted the opening. */
  accepted?: boolean;
  replies: Reply[];
  /** The summary's count. */
  total: number | undefined;
}

/** What differs between `Evaluate` and `Grade`. */
export interface Plan<Reply extends { index: number }, Outcome> {
  method: Method;
  /** The requests that start each stream. If there are any, the worker must accept them. */
  opening: Uint8Array[];
  /** Fields for each request that has items. */
  flags: Uint8Array;
  read(response: Buffer): Read<Reply>;
  outcome(reply: Reply, index: number): Outcome;
  unfit(item: Unfit, index: number): Outcome;
}

/** One stream, and how far it has come. */
class Lane<Reply extends { index: number }> {
  readonly replies: Reply[] = [];
  /** How many of the feed's present items it has dealt with. */
  cursor = 0;
  accepted: boolean;
  #sent = 0;
  #answered = 0;

  constructor(
    readonly call: Call,
    readonly plan: Plan<Reply, unknown>,
  ) {
    this.accepted = plan.opening.length === 0;
    for (const request of plan.opening) call.send(request);
  }

  send(feed: Feed<unknown>): void {
    const fresh = feed.items
      .slice(this.cursor)
      .filter((item): item is Encoded => "request" in item);
    for (const request of chunks(fresh, this.plan.flags)) this.call.send(request);
    this.cursor = feed.items.length;
    this.#sent += fresh.length;
    // After a failure, finishing would tell the worker that the batch is complete.
    if (feed.end?.failed === false) this.call.finish();
  }

  receive(): void {
    for (let response; (response = this.call.take());) {
      const { accepted = false, replies, total } = this.plan.read(response);
      this.accepted ||= accepted;
      for (const reply of replies) {
        if (reply.index !== this.#answered || this.#answered === this.#sent) {
          throw new ProtocolError(`result ${reply.index} is not the one due`);
        }
        this.#answered += 1;
        this.replies.push(reply);
      }
      if (total !== undefined && total !== this.#answered) {
        throw new ProtocolError(`it counts ${total} results, but sent ${this.#answered}`);
      }
    }
  }
}

/** Gives the outcomes in runs, as they come. */
export async function* exchange<Reply extends { index: number }, Outcome>(
  job: Job,
  feed: Feed<unknown>,
  plan: Plan<Reply, Outcome>,
): AsyncGenerator<Outcome[]> {
  let lane: Lane<Reply> | undefined;
  let [index, accepted] = [0, plan.opening.length === 0];
  for (;;) {
    job.check();
    lane?.receive();
    accepted ||= lane?.accepted ?? false;
    lane?.send(feed);

    const ready: Outcome[] = [];
    const replies = lane?.replies.splice(0).values();
    for (const item of accepted ? feed.items : []) {
      const reply = "error" in item ? undefined : replies?.next().value;
      if (reply) ready.push(plan.outcome(reply, index++));
      else if ("error" in item) ready.push(plan.unfit(item, index++));
      else break;
    }
    if (ready.length > 0) {
      job.progress();
      yield ready;
      feed.release(ready.length);
      if (lane) lane.cursor -= ready.length;
      continue;
    }

    const owed = !accepted || feed.items.length > 0;
    const ending = lane?.call.ending;
    if (feed.end?.failed && (!owed || ending)) throw feed.end.error;
    if (ending) {
      // A stream that is lost while idle is no failure.
      if (owed || !isLost(ending)) await job.recover(ending);
      lane = undefined;
    } else if (owed) {
      if (lane) await lane.call.expect(job.timeoutMs);
      else lane = new Lane(job.open(plan.method), plan);
    } else if (!feed.end) {
      await job.bell.wait();
    } else if (lane) {
      await lane.call.expect(Math.min(CLOSING_MS, job.timeoutMs));
    } else {
      return;
    }
  }
}
