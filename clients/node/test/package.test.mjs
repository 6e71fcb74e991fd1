// The tarball, installed outside the checkout, and the examples on it.

import assert from "node:assert/strict";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { buildSync } from "esbuild";

import { ball, folder, freePort, inRepository, run, startServer, startWorker } from "./support.mjs";

const cwd = folder();
await run("npm", ["pack", "--ignore-scripts", "--pack-destination", cwd], {
  cwd: inRepository("clients/node"),
});
const [tarball] = readdirSync(cwd);
writeFileSync(join(cwd, "package.json"), "{}");
await run(
  "npm",
  ["install", "--prefer-offline", "--no-audit", "--ignore-scripts", `./${tarball}`],
  { cwd },
);
for (const name of ["evaluate.mjs", "contest.mjs"])
  cpSync(inRepository(`examples/node/${name}`), join(cwd, name));

const worker = await startWorker();
after(() => worker.kill());
const env = { ...process.env, GRIDJUDGE_SERVER: worker.address };
const node = async (args, at = cwd) => (await run(process.execPath, args, { cwd: at, env })).stdout;
const SOLVE = `new Client().solve(${JSON.stringify(ball(4))}).then((result) => console.log(result.answer));`;

test("require, import and a bundle", async () => {
  writeFileSync(join(cwd, "a.cjs"), `const { Client } = require("gridjudge"); ${SOLVE}`);
  writeFileSync(join(cwd, "a.mjs"), `import { Client } from "gridjudge"; ${SOLVE}`);
  const outfile = join(folder(), "bundle.cjs");
  buildSync({
    entryPoints: [join(cwd, "a.mjs")],
    bundle: true,
    minify: true,
    platform: "node",
    outfile,
  });
  for (const file of ["a.cjs", "a.mjs", outfile]) assert.equal(await node([file]), "4n\n");
});

test("the types hold for both kinds of module", async () => {
  const source = `import { Client, Failure, type Verdict } from "gridjudge";
    export async function use(judge: Client): Promise<Verdict> {
      const key = await judge.answerKey(judge.generate("ball", { seed: 7n }));
      // @ts-expect-error An answer is never a number.
      const answer: number = (await judge.solve({ n: 1 })).answer;
      const arrow: string | undefined = (await judge.explain("{}")).apps?.steps[0].arrow;
      return (await judge.gradeOne(key, "s", { t: new Failure("x") })).verdicts.t;
    }`;
  for (const name of ["a.mts", "a.cts"]) writeFileSync(join(cwd, name), source);
  const tsc = inRepository("clients/node/node_modules/typescript/bin/tsc");
  assert.equal(
    await node([tsc, "--noEmit", "--strict", "--module", "nodenext", "a.mts", "a.cts"]),
    "",
  );
});

test("the examples", async (t) => {
  const printed = await node(["evaluate.mjs", inRepository("examples/cases.jsonl")]);
  assert.equal(JSON.parse(printed.split("\n")[1]).answer, "999999998000000001");

  const port = await freePort();
  const args = [join(cwd, "contest.mjs"), inRepository("examples/tests.jsonl")];
  const site = await startServer(port, process.execPath, args, { ...env, PORT: port });
  t.after(site.kill);
  const post = (body) => fetch(`http://${site.address}/s1`, { method: "POST", body });
  for (const body of ["{", "null", '{"nope": "4"}']) assert.equal((await post(body)).status, 400);
  const report = await (await post('{"t3": "4"}')).json();
  assert.deepEqual([report.id, report.points, report.maxPoints], ["s1", 20, 100]);
});
