// The caller's CPU time with the package, against a bare grpc-js loop.
//
// Usage: node bench.mjs BINARY

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { Client } from "gridjudge";

import { startWorker } from "./test/support.mjs";

const ROUNDS = 5;
const WARM_UP = 1;
const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const worker = await startWorker({ binary: process.argv[2] });
const schema = loadSync("gridjudge/v1/judge.proto", { includeDirs: [inRepository("proto")] });
const { JudgeService } = grpc.loadPackageDefinition(schema).gridjudge.v1;
const stub = new JudgeService(worker.address, grpc.credentials.createInsecure());
const judge = new Client(worker.address);

async function bare(cases) {
  const [call, answers] = [stub.evaluate(), []];
  call.on("data", ({ results = [] }) => {
    for (const result of results) answers.push(JSON.parse(result.answer.json));
  });
  let [chunk, bytes] = [[], 0];
  for (const item of cases) {
    const json = JSON.stringify(item);
    chunk.push({ json });
    bytes += json.length;
    if (bytes < 256 << 10 && chunk.length < 4096) continue;
    if (!call.write({ cases: chunk })) await once(call, "drain");
    [chunk, bytes] = [[], 0];
  }
  call.end({ cases: chunk });
  await once(call, "end");
  return answers;
}

async function packaged(cases) {
  const answers = [];
  for await (const result of judge.evaluate(cases)) answers.push(result.answer);
  return answers;
}

/** The mean of several runs in a row, so that each side pays for collecting its own garbage. */
async function cpuMs(run, cases, runs) {
  const start = process.cpuUsage();
  for (let count = 0; count < runs; count++) await run(cases);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / runs;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

try {
  for (const name of ["apps-max", "ball-max", "frame-max", "small-mix"]) {
    const script = inRepository("benches/peer/workloads.py");
    const lines = execFileSync("python3", [script, name], { encoding: "utf8", maxBuffer: 1 << 28 });
    const cases = lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.deepEqual((await packaged(cases)).map(String), (await bare(cases)).map(String));
    const runs = name === "ball-max" ? 3 : 12;
    const [ours, theirs] = [[], []];
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      theirs.push(await cpuMs(bare, cases, runs));
      ours.push(await cpuMs(packaged, cases, runs));
    }
    const [base, used] = [median(theirs.slice(WARM_UP)), median(ours.slice(WARM_UP))];
    console.log(
      `${name}: bare ${base.toFixed(1)} ms, package ${used.toFixed(1)} ms, ${(used / base).toFixed(2)}x`,
    );
  }
} finally {
  stub.close();
  judge.close();
  await worker.kill();
}
