import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "gridjudge";

import { all, ball, freePort, inRepository, startServer, startWorker } from "./support.mjs";

async function cluster(t) {
  const port = await freePort();
  const [env, workers] = [{ FRONT: `127.0.0.1:${port}` }, []];
  for (const number of [1, 2, 3]) {
    const monitor = await freePort();
    const worker = await startWorker({ args: ["--metrics-listen", `127.0.0.1:${monitor}`] });
    t.after(worker.kill);
    workers.push({ ...worker, monitor });
    Object.assign(env, {
      [`WORKER_${number}`]: worker.address,
      [`MONITOR_PORT_${number}`]: monitor,
    });
  }
  const proxy = await startServer(port, "haproxy", ["-f", inRepository("deploy/haproxy.cfg")], env);
  t.after(proxy.kill);
  /** The worker that has solved the most cases. */
  async function busiest() {
    const loads = [];
    for (const { monitor } of workers) {
      const metrics = await (await fetch(`http://127.0.0.1:${monitor}/metrics`)).text();
      const counts = [...metrics.matchAll(/^gridjudge_cases_total\S* (\d+)/gm)];
      loads.push(counts.reduce((sum, [, count]) => sum + Number(count), 0));
    }
    assert.ok(Math.max(...loads) > 0);
    return workers[loads.indexOf(Math.max(...loads))];
  }
  return { address: proxy.address, busiest };
}

for (const signal of ["SIGKILL", "SIGSTOP"]) {
  test(`${signal} to the worker behind HAProxy changes no result`, async (t) => {
    const { address, busiest } = await cluster(t);
    const cases = Array.from({ length: 20_000 }, (_, at) => (at % 7 ? ball(at) : null));
    const answers = [];
    for await (const result of new Client(address, { timeout: 2 }).evaluate(cases)) {
      if (result.index === 5000) (await busiest()).child.kill(signal);
      answers[result.index] = result.error ? null : Number(result.answer);
    }
    assert.deepEqual(
      answers,
      cases.map((item) => item && item.m),
    );
  });
}

/** Reads `source`, and replaces the worker after the first few items. */
async function acrossRestart(t, worker, source) {
  const items = [];
  for await (const item of source) {
    if (items.push(item) !== 3) continue;
    await worker.kill();
    t.after((await startWorker({ port: worker.port })).kill);
  }
  return items;
}

test("grade resumes on a new worker", async (t) => {
  const worker = await startWorker();
  const submissions = Array.from({ length: 10_000 }, (_, id) => ({ id, outputs: { t: id % 3 } }));
  const grading = new Client(worker.address).grade([ball(2, { id: "t" })], submissions);
  assert.deepEqual(
    (await acrossRestart(t, worker, grading)).map(({ index, id, points }) => [index, id, points]),
    submissions.map(({ id }) => [id, String(id), Number(id % 3 === 2)]),
  );
});

test("generate resumes on a new worker", async (t) => {
  const worker = await startWorker();
  const generate = () =>
    new Client(worker.address).generate("frame", { count: 300, families: ["maximum"] });
  assert.deepEqual(await acrossRestart(t, worker, generate()), await all(generate()));
});

test("it waits for a worker that starts late, and gives up on a frozen or absent one", async (t) => {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  await assert.rejects(new Client(address, { retries: 1 }).describe(), {
    name: "UnavailableError",
    message: /2 attempts.*gridjudge serve/s,
  });
  const solving = new Client(address).solve(ball(4));
  const worker = await startWorker({ port });
  t.after(worker.kill);
  assert.equal((await solving).answer, 4n);

  worker.child.kill("SIGSTOP");
  await assert.rejects(
    new Client(address, { timeout: 0.2 }).solve(ball(4)),
    /3 attempts \(nothing came for 0.2 s/,
  );
});
