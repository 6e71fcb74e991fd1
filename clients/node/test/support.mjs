import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const BINARY = process.env.BINARY;
export const run = promisify(execFile);
export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const cleanUps = [];
process.on("exit", () => cleanUps.forEach((cleanUp) => cleanUp()));

/** A ball case whose answer is `count`. */
export const ball = (count, more) => ({
  n: 1,
  m: count,
  x: 0,
  y: 0,
  queries: [[0, count]],
  ...more,
});

export async function all(source) {
  const items = [];
  for await (const item of source) items.push(item);
  return items;
}

export function folder() {
  const path = mkdtempSync(join(tmpdir(), "gridjudge-"));
  cleanUps.push(() => rmSync(path, { recursive: true }));
  return path;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await promisify(server.close).call(server);
  return port;
}

/** Starts a program, and waits until it listens on `port`. */
export async function startServer(port, command, args, env) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: "ignore" });
  const exited = once(child, "exit");
  cleanUps.push(() => child.kill("SIGKILL"));
  for (;;) {
    if (child.exitCode !== null) throw new Error(`${command} ended with ${child.exitCode}`);
    const socket = connect(port, "127.0.0.1");
    const open = await once(socket, "connect").catch(() => false);
    socket.destroy();
    if (open) break;
    await sleep(20);
  }
  const kill = () => (child.kill("SIGKILL"), exited);
  return { address: `127.0.0.1:${port}`, port, child, kill };
}

export async function startWorker({ binary = BINARY, port, args = [], env } = {}) {
  port ??= await freePort();
  return startServer(port, binary, ["serve", "--listen", `127.0.0.1:${port}`, ...args], env);
}

/** Runs a module in a process of its own, which must end by itself. */
export function runModule(source, env) {
  const options = {
    cwd: inRepository("clients/node"),
    env: { ...process.env, ...env },
    timeout: 20_000,
  };
  return run(process.execPath, ["--input-type=module", "-e", source], options);
}
