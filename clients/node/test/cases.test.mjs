import assert from "node:assert/strict";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, Failure } from "gridjudge";

import { all, ball, BINARY, inRepository, run, runModule, startWorker } from "./support.mjs";

const worker = await startWorker();
const judge = new Client(worker.address);
after(() => worker.kill());

const apps = { board: [[1, 0]], commands: [[1, 1]] };
const huge = {
  n: 1e9,
  m: 1e9,
  x: 0,
  y: 0,
  queries: [
    [2, 1e9],
    [0, 1e9],
  ],
};
const verdicts = async (input, outputs) =>
  (await all(judge.evaluate(outputs.map((output) => ({ ...input, output }))))).map(
    (result) => result.verdict,
  );

test("a file's lines give what the command prints", async () => {
  const file = inRepository("examples/cases.jsonl");
  const results = await all(
    new Client(worker.address).evaluate(createInterface(createReadStream(file))),
  );
  const printed = (await run(BINARY, ["eval", file])).stdout.trim().split("\n");
  assert.deepEqual(
    JSON.parse(JSON.stringify(results)),
    printed.map((line, index) => ({ index, ...JSON.parse(line) })),
  );
  assert.equal(results[1].answer, 999999998000000001n);
});

test("BigInts and typed arrays are integers", async () => {
  const queries = [
    [0, 1],
    [0, 6n],
  ];
  assert.equal((await judge.solve(ball(7, { queries }))).answer, 7n);
  assert.equal(
    (await judge.solve(ball(7n, { id: 2n ** 62n, expected: 7n }))).id,
    "4611686018427387904",
  );
  assert.deepEqual((await judge.solve({ ...apps, board: [Uint8Array.of(1, 0)] })).answer, [[0, 1]]);
});

test("`expected` may be the bytes of an .ans file", async () => {
  const expected = new TextEncoder().encode("2\n");
  assert.equal((await judge.solve(ball(2, { expected }))).answer, 2n);
  await assert.rejects(judge.solve(ball(3, { expected })), { code: "wrong_expected" });
});

test("an unsafe Number is never right", async () => {
  assert.deepEqual(await verdicts(huge, [1e18, 10n ** 18n, "1000000000000000000"]), [
    "malformed_output",
    "accepted",
    "accepted",
  ]);
  for (const more of [{ expected: 1e18 }, { expected: NaN }, { id: 2 ** 60 }, { points: NaN }]) {
    await assert.rejects(judge.solve({ ...huge, ...more }), /not a safe integer/);
  }
});

test("outputs are text, bytes or returned values", async () => {
  const right = ["0 1\n", Buffer.from("[[0,1]]"), [[0, 1n]], [Int32Array.of(-0, 1)]];
  assert.deepEqual(
    await verdicts(apps, right),
    right.map(() => "accepted"),
  );
  const cycle = [];
  cycle.push(cycle, cycle);
  const odd = [
    Buffer.of(255),
    cycle,
    new Array(1e9),
    [["0", "1"]],
    [[0, 1.5]],
    [[0, null, 1]],
    {},
    true,
    Symbol(),
    "\ud800",
  ];
  assert.deepEqual(
    await verdicts(apps, odd),
    odd.map(() => "malformed_output"),
  );
  assert.deepEqual(
    await verdicts(apps, [null, undefined, new Failure(""), { failure: 137 }, [[1, 0]]]),
    ["missing_output", "missing_output", "failed_run", "failed_run", "wrong_answer"],
  );
});

test("a bad or oversized case costs only itself, and has no answer to read", async () => {
  const [long, cycle] = ["1".repeat(17 << 20), ball(1)];
  cycle.self = cycle;
  const bad = [null, cycle, Buffer.of(255), "{", ball(0), ball(1, { output: Promise.resolve(1) })];
  const large = [
    ball(2, { output: long }),
    JSON.stringify(ball(2, { output: long })),
    ball(2, { id: "long", long }),
  ];
  const results = await all(judge.evaluate([ball(1), ...bad, ...large, ball(3)]));
  assert.deepEqual(
    results.map((result) => result.error?.code ?? result.verdict ?? result.answer),
    [
      1n,
      ...bad.map(() => "invalid_input"),
      "malformed_output",
      "malformed_output",
      "limit_exceeded",
      3n,
    ],
  );
  assert.deepEqual(
    results.map((result) => result.index),
    [...results.keys()],
  );
  assert.equal(results.at(-2).id, "long");
  assert.throws(() => results[1].answer, { name: "CaseError" });
  await assert.rejects(judge.solve(ball(2, { expected: 3 })), { code: "wrong_expected" });
  await assert.rejects(judge.solve(ball(2, { stdout: 3 }), { strict: true }), /stdout/);
  await assert.rejects(all(judge.evaluate("{}")), TypeError);
});

test("an endless iterator is drawn a bounded way ahead, and closed on a break", async () => {
  let [drawn, closed] = [0, false];
  function* endless() {
    try {
      for (;;) yield ball(++drawn);
    } finally {
      closed = true;
    }
  }
  for await (const { index, answer } of judge.evaluate(endless())) {
    assert.equal(answer, BigInt(index + 1));
    if (index === 10) await sleep(200);
    assert.ok(drawn - index <= 4097);
    if (index === 20_000) break;
  }
  assert.ok(closed);
});

test("a result does not wait for the next case", async () => {
  let seen = 0;
  async function* waiting() {
    for (let count = 1; count <= 3; count++) {
      yield ball(count);
      while (seen < count) await sleep(1);
    }
  }
  for await (const result of judge.evaluate(waiting())) seen = Number(result.answer);

  function* blocking() {
    for (let count = 4; count <= 6; count++) {
      assert.equal(seen, count - 1);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
      yield ball(count);
    }
  }
  for await (const result of judge.evaluate(blocking())) seen = Number(result.answer);
  assert.equal(seen, 6);
});

test("the iterator's exception comes back as itself, after the earlier results", async () => {
  const [mine, answers] = [new RangeError("mine"), []];
  async function* broken() {
    yield* [ball(1), ball(2)];
    throw mine;
  }
  const read = async () => {
    for await (const result of judge.evaluate(broken())) answers.push(result.answer);
  };
  await assert.rejects(read, (error) => error === mine);
  assert.deepEqual(answers, [1n, 2n]);
  await assert.rejects(judge.answerKey(broken()), (error) => error === mine);
});

test("the process can exit after an early stop, without close()", async () => {
  const { stdout } = await runModule(`
    import { Client } from "gridjudge";
    const judge = new Client("${worker.address}");
    async function* stuck() { yield ${JSON.stringify(ball(5))}; await new Promise(() => {}); }
    for await (const result of judge.evaluate(stuck())) { console.log(result.answer); break; }
    for await (const test of judge.generate("frame", { count: 300, families: ["maximum"] })) break;`);
  assert.equal(stdout, "5n\n");
});

test("a signal or close() ends a call that is waiting", async () => {
  const never = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  await assert.rejects(all(judge.evaluate(never, { signal: AbortSignal.timeout(50) })), {
    name: "TimeoutError",
  });
  const other = new Client(worker.address);
  setTimeout(() => other.close(), 50);
  await assert.rejects(all(other.evaluate(never)), /closed/);
  await assert.rejects(other.describe(), /closed/);
});

test("generate gives the command's cases, with exact answers", async () => {
  const args = "generate ball --seed 18446744073709551615 --count 5 --family huge-answer".split(
    " ",
  );
  const lines = (await run(BINARY, args, { maxBuffer: 1 << 26 })).stdout.trim().split("\n");
  const options = { seed: 2n ** 64n - 1n, count: 5, families: ["huge-answer"] };
  assert.deepEqual(
    await all(judge.generate("ball", options)),
    lines.map((line) =>
      JSON.parse(line, (key, value) => (key === "expected" ? BigInt(value) : value)),
    ),
  );
  assert.throws(() => judge.generate("ball", { seed: 2 ** 60 }), RangeError);
  await assert.rejects(all(judge.generate("ball", { families: ["nope"] })), {
    name: "RefusedError",
    message: /nope/,
  });
});

test("explain and describe", async () => {
  const commands = [
    [1, 1],
    [1, 3],
    [1, 1],
  ];
  const page = await judge.explain(
    { ...apps, commands },
    { firstStep: 1, pageSize: 1, picture: true },
  );
  assert.deepEqual([page.totalSteps, page.nextStep, page.apps.steps[0].arrow], [3, 2, "left"]);
  assert.match(page.svg, /<svg/);
  assert.deepEqual(
    (await judge.describe()).problems.map(({ name }) => name),
    ["apps", "ball", "frame"],
  );
});
