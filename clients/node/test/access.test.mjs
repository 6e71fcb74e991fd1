import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "gridjudge";

import { ball, folder, freePort, run, runModule, startWorker } from "./support.mjs";

const [cert, key, tokenFile] = ["cert.pem", "key.pem", "token"].map((name) => join(folder(), name));
writeFileSync(tokenFile, "secret\n");
await run("openssl", [
  ..."req -x509 -newkey rsa:2048 -nodes -subj /CN=gridjudge".split(" "),
  ...["-keyout", key, "-out", cert, "-addext", "subjectAltName=IP:127.0.0.1"],
  ...["-addext", "basicConstraints=critical,CA:FALSE"],
]);

const solve = async (address, options) =>
  (await new Client(address, { retries: 4, ...options }).solve(ball(4))).answer;
const SOLVE = `import { Client } from "gridjudge";
  console.log((await new Client().solve(${JSON.stringify(ball(4))})).answer);`;

test("a token and mutual TLS, from options or the environment", async (t) => {
  const args = [
    "--token-file",
    tokenFile,
    "--tls-cert",
    cert,
    "--tls-key",
    key,
    "--tls-client-ca",
    cert,
  ];
  const { address, kill } = await startWorker({ args });
  t.after(kill);
  const tls = { tlsCa: cert, tlsCert: cert, tlsKey: key };
  assert.equal(await solve(address, { ...tls, tokenFile }), 4n);
  const { stdout } = await runModule(SOLVE, {
    GRIDJUDGE_SERVER: `https://${address}`,
    GRIDJUDGE_TOKEN: "secret",
    GRIDJUDGE_TLS_CA: cert,
    GRIDJUDGE_CLIENT_CERT: cert,
    GRIDJUDGE_CLIENT_KEY: key,
  });
  assert.equal(stdout, "4n\n");

  await assert.rejects(solve(address, { ...tls, token: "wrong" }), {
    status: "unauthenticated",
    message: /GRIDJUDGE_TOKEN/,
  });
  await assert.rejects(solve(address), { name: "SetupError", message: /speaks TLS/ });
  await assert.rejects(solve(`https://${address}`), { name: "SetupError", message: /unknown CA/ });
  await assert.rejects(solve(address, { tlsCa: cert }), { name: "SetupError", message: /tlsCert/ });
  await assert.rejects(solve(address.replace("127.0.0.1", "localhost"), tls), {
    name: "SetupError",
    message: /use a name/,
  });
});

test("a proxy does not capture loopback, and a wrong protocol is named", async (t) => {
  const { address, kill } = await startWorker();
  const web = createServer().listen(0, "127.0.0.1");
  t.after(() => (web.close(), kill()));
  await once(web, "listening");
  const proxy = `http://127.0.0.1:${await freePort()}`;
  const env = { http_proxy: proxy, https_proxy: proxy, no_proxy: "", GRIDJUDGE_RETRIES: "0" };
  assert.equal((await runModule(SOLVE, { ...env, GRIDJUDGE_SERVER: address })).stdout, "4n\n");

  await assert.rejects(solve(`https://${address}`), /does not speak TLS/);
  await assert.rejects(solve(`127.0.0.1:${web.address().port}`), /does not speak gRPC/);
});

test("settings that cannot work are refused at once", () => {
  for (const options of [
    { token: "" },
    { token: "a\nb" },
    { token_file: "x" },
    { retries: -1 },
    { timeout: NaN },
    { tlsCert: cert },
    { tlsCa: tokenFile },
  ]) {
    assert.throws(() => new Client("127.0.0.1:1", options), { name: "SetupError" });
  }
  for (const address of ["", "ftp://127.0.0.1", "127.0.0.1:1/path", "127.0.0.1:99999", {}]) {
    assert.throws(() => new Client(address), { name: "SetupError" });
  }
  assert.throws(() => new Client("http://127.0.0.1:1", { tlsCa: cert }), /https/);
});
