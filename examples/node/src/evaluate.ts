// Streams a case file through Evaluate and prints one JSON line per result.

import { createReadStream } from "node:fs";
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";

import type { CaseResult__Output } from "../generated/gridjudge/v1/CaseResult.js";
import type { EvaluateRequest } from "../generated/gridjudge/v1/EvaluateRequest.js";
import type { EvaluateResponse__Output } from "../generated/gridjudge/v1/EvaluateResponse.js";
import type { Summary__Output } from "../generated/gridjudge/v1/Summary.js";
import type { TestCase } from "../generated/gridjudge/v1/TestCase.js";
import { withJudge } from "./connect.js";

// Far below the worker's limits on a request, and large enough that a message's cost vanishes.
const CHUNK_BYTES = 256 * 1024;
const CHUNK_CASES = 1000;

/** Unlike `node:readline`, this fails on bytes that are not UTF-8. It drops a byte-order mark. */
async function* readLines(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let rest = "";
  try {
    for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
      const lines = decoder.decode(bytes, { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      yield* lines;
    }
    yield rest + decoder.decode();
  } catch (cause) {
    throw new Error(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

function format({ index, id, answer, error, judgement }: CaseResult__Output): string {
  const line = {
    index: Number(index),
    id,
    // A ball answer is quoted in this text, so parsing cannot round it.
    ...(answer?.json && { answer: JSON.parse(answer.json) as unknown }),
    ...(error && { code: error.code, error: error.message }),
    ...(judgement && { verdict: judgement.verdict, detail: judgement.detail }),
  };
  return `${JSON.stringify(line)}\n`;
}

await withJudge(async (judge, metadata) => {
  if (process.argv.length !== 3) throw new Error("usage: evaluate CASES");
  let sent = 0;
  let received = 0;
  let summary = null as Summary__Output | null;

  async function* toRequests(lines: AsyncIterable<string>): AsyncGenerator<EvaluateRequest> {
    let cases: TestCase[] = [];
    let size = 0;
    for await (const json of lines) {
      if (json.trim() === "") continue;
      const bytes = Buffer.byteLength(json);
      if (cases.length > 0 && (size + bytes > CHUNK_BYTES || cases.length === CHUNK_CASES)) {
        yield { cases };
        [cases, size] = [[], 0];
      }
      cases.push({ json });
      size += bytes;
      sent += 1;
    }
    if (cases.length > 0) yield { cases };
  }

  async function* toText(stream: AsyncIterable<unknown>): AsyncGenerator<string> {
    for await (const response of stream as AsyncIterable<EvaluateResponse__Output>) {
      received += response.results.length;
      summary ??= response.summary;
      yield response.results.map(format).join("");
    }
  }

  const call = judge.evaluate(metadata);
  // It is one, but its declared type is too narrow for `pipeline`.
  const duplex = call as unknown as Duplex;
  try {
    // A pipeline carries back-pressure all the way from standard output to the file.
    await pipeline(readLines(process.argv[2]), toRequests, duplex, toText, process.stdout);
  } finally {
    // A failed pipeline destroys the stream, but that alone leaves the call open.
    call.cancel();
  }

  if (summary?.cases !== String(sent) || received !== sent) {
    throw new Error(`no summary that matches ${sent} cases and ${received} results`);
  }
  console.error(`${summary.cases} cases, ${summary.errors} errors`);
});
