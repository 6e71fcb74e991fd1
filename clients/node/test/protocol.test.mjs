// What a real worker cannot be made to do on demand, from a stand-in.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { Client } from "gridjudge";

import { all, ball, inRepository } from "./support.mjs";

const schema = loadSync("gridjudge/v1/judge.proto", { includeDirs: [inRepository("proto")] });
const result = (index, { json }) => ({ index, answer: { json: `"${JSON.parse(json).m}"` } });

function endWith(call, response) {
  call.write(response);
  call.end();
}

/** Evaluates three cases. `respond` gets each call and the cases of its first request. */
async function answers(t, respond, options) {
  const server = new grpc.Server();
  server.addService(schema["gridjudge.v1.JudgeService"], {
    Describe: (_, reply) => reply(null, { limits: { maxRequestBytes: 1 << 20 } }),
    Evaluate: (call) => call.once("data", ({ cases }) => respond(call, cases)),
  });
  const port = await promisify(server.bindAsync).call(
    server,
    "127.0.0.1:0",
    grpc.ServerCredentials.createInsecure(),
  );
  t.after(() => server.forceShutdown());
  const judge = new Client(`127.0.0.1:${port}`, { retries: 1, ...options });
  return (await all(judge.evaluate([ball(1), ball(2), ball(3)]))).map(({ answer }) => answer);
}

test("OK with results missing is resumed, and progress renews the retries", async (t) => {
  const oneAtATime = (call, [first]) => endWith(call, { results: [result(0, first)] });
  assert.deepEqual(await answers(t, oneAtATime), [1n, 2n, 3n]);
});

test("heartbeats outlast the timeout, and a missing summary does not hang", async (t) => {
  async function busy(call, cases) {
    assert.equal(call.metadata.get("gridjudge-heartbeats").length, 1);
    for (let beat = 0; beat < 30; beat++) call.write(await sleep(50, {}));
    call.write({ results: cases.map((item, index) => result(index, item)) });
  }
  assert.deepEqual(await answers(t, busy, { timeout: 1, retries: 0 }), [1n, 2n, 3n]);
});

test("a response that breaks a promise is never a result", async (t) => {
  for (const response of [
    (item) => ({ results: [result(1, item)] }),
    (item) => ({ results: [0, 1, 2, 3].map((index) => result(index, item)) }),
    (item) => ({ results: [result(0, item)], summary: { cases: 3 } }),
    () => ({ results: [{ index: 0 }] }),
  ]) {
    await assert.rejects(
      answers(t, (call, [first]) => endWith(call, response(first))),
      { name: "ProtocolError" },
    );
  }
});
