import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { AnswerKey, Client, Failure } from "gridjudge";

import { all, ball, BINARY, inRepository, run, startWorker } from "./support.mjs";

const worker = await startWorker({ args: ["--max-request-mib", "1"] });
const judge = new Client(worker.address);
after(() => worker.kill());

const files = ["tests", "submissions"].map((name) => inRepository(`examples/${name}.jsonl`));
const [tests, submissions] = files.map((file) => readFileSync(file, "utf8").trim().split("\n"));
const key = await judge.answerKey(tests);

test("every route gives the command's scores", async () => {
  const printed = (await run(BINARY, ["grade", "--tests", ...files])).stdout.trim().split("\n");
  const score = ({ id, points, verdicts }) => ({ id, points, verdicts });
  const expected = printed.map((line) => score(JSON.parse(line)));
  const objects = submissions.map((line) => JSON.parse(line));
  const stored = AnswerKey.fromBytes(key.toBytes());
  for (const reports of [
    await all(judge.grade(tests, submissions)),
    await all(judge.grade(stored, objects)),
    await Promise.all(objects.map(({ id, outputs }) => judge.gradeOne(stored, id, outputs))),
  ]) {
    assert.deepEqual(reports.map(score), expected);
  }
});

test("details come only on request", async () => {
  const outputs = new Map([["t3", new Failure("time_limit")]]);
  assert.deepEqual((await judge.gradeOne(key, "s", outputs)).details, {});
  assert.equal(
    (await judge.gradeOne(key, "s", outputs, { detail: true })).details.t3,
    "time_limit",
  );
});

test("an error is not a score of 0", async () => {
  for (const outputs of [
    { nope: 1 },
    undefined,
    [],
    Promise.resolve({}),
    { t3: Promise.resolve(4) },
  ]) {
    const report = await judge.gradeOne(key, "s", outputs);
    assert.deepEqual(
      [report.id, report.digest, report.error.code],
      ["s", key.digest, "invalid_input"],
    );
    assert.throws(
      () => report.points,
      (error) => error === report.error,
    );
    assert.equal(JSON.parse(JSON.stringify(report)).points, undefined);
  }
});

test("a large submission goes in parts, and an oversized output costs only itself", async () => {
  const pad = " ".repeat(700_000);
  const outputs = {
    t1: `0 1\n0 0${pad}`,
    t2: `2 1 1\n0 1 1${pad}`,
    t3: 4,
    t4: '"},\\'.repeat(2 << 20),
  };
  const [large, small] = [
    { id: "large", outputs },
    { id: "small", outputs: { t3: 4n } },
  ];
  const reports = await all(judge.grade(key, [small, large, null, JSON.stringify(large), small]));
  reports.push(await judge.gradeOne(key, "large", outputs));
  assert.deepEqual(
    reports.map((report) => report.error?.code ?? report.points),
    [20, 50, "invalid_input", 50, 20, 50],
  );
  assert.deepEqual([reports[3].id, reports[3].verdicts.t4], ["large", "malformed_output"]);
});

test("a large line keeps the digits of its numbers", async () => {
  const queries = [
    [2, 999999998],
    [0, 999999998],
  ];
  const set = [{ id: "a", n: 1e9, m: 1e9, x: 0, y: 0, queries }, ball(1, { id: "b" })];
  const line = `{"id": 7, "outputs": {"a": 999999998000000001 , "b": "${"1".repeat(5 << 20)}"}}`;
  const [report] = await all(judge.grade(set, [line]));
  assert.deepEqual([report.id, report.verdicts], ["7", { a: "accepted", b: "malformed_output" }]);
});

test("unsound tests and damaged keys are refused", async () => {
  await assert.rejects(all(judge.grade([ball(2, { id: "t", expected: 3 })], [])), {
    name: "RefusedError",
  });
  await assert.rejects(judge.answerKey([]), { name: "RefusedError" });
  const odd = [ball(2, { id: "t", note: "" })];
  await assert.rejects(judge.answerKey(odd), /note/);
  assert.deepEqual((await judge.answerKey(odd, { wide: true })).testIds, ["t"]);
  function* endless() {
    for (let id = 0; ; id++) yield ball(1, { id });
  }
  await assert.rejects(judge.answerKey(endless()), /more than 4096 tests/);

  const damaged = key.toBytes();
  damaged[damaged.length - 1] ^= 1;
  await assert.rejects(judge.gradeOne(AnswerKey.fromBytes(damaged), "s", {}), {
    status: "invalid_argument",
  });
  for (const bytes of [Buffer.of(), Buffer.from("hello"), damaged.subarray(0, 40)]) {
    assert.throws(() => AnswerKey.fromBytes(bytes), /not an answer key/);
  }
});
