// Reads a generated test set, and resumes it where a lost call ended.

import { type GeneratedCase, parseGenerated } from "./cases.js";
import { ProtocolError } from "./errors.js";
import { GenerateRequest, GenerateResponse } from "./generated/gridjudge/v1/generate.js";
import type { Job } from "./job.js";
import { decode } from "./wire.js";

/** Gives the cases in runs, as they come. */
export async function* generate(
  job: Job,
  wanted: GenerateRequest,
): AsyncGenerator<GeneratedCase[]> {
  let { skip, fingerprint } = wanted;
  for (;;) {
    const [call, skipped] = [job.open("Generate", 1), skip];
    call.send(GenerateRequest.encode({ ...wanted, skip, fingerprint }).finish());
    call.finish();
    let complete = false;
    for (;;) {
      job.check();
      const response = call.take();
      if (!response) {
        if (call.ending) break;
        await call.expect(job.timeoutMs);
        continue;
      }
      const { cases, summary, ...set } = decode(GenerateResponse, response);
      fingerprint ||= set.fingerprint;
      skip += cases.length;
      if (summary && summary.cases !== skip - skipped) {
        throw new ProtocolError(`it counts ${summary.cases} cases, but sent ${skip - skipped}`);
      }
      complete ||= summary !== undefined;
      job.progress();
      yield cases.map((test) => parseGenerated(test.json ?? ""));
    }
    if (complete) return;
    await job.recover(call.ending);
  }
}
