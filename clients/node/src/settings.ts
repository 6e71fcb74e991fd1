// Turns options and the command's environment variables into what a connection needs.

import { readFileSync } from "node:fs";

import { ChannelCredentials } from "@grpc/grpc-js";

import { reason, SetupError } from "./errors.js";

export interface ClientOptions {
  /** The bearer token. Default: `GRIDJUDGE_TOKEN`. */
  token?: string | undefined;
  /** A file with the bearer token. Default: `GRIDJUDGE_TOKEN_FILE`. */
  tokenFile?: string | undefined;
  /** A PEM file with the CA of the worker's certificate. Default: `GRIDJUDGE_TLS_CA`. */
  tlsCa?: string | undefined;
  /** A PEM file with a client certificate. Default: `GRIDJUDGE_CLIENT_CERT`. */
  tlsCert?: string | undefined;
  /** A PEM file with that certificate's key. Default: `GRIDJUDGE_CLIENT_KEY`. */
  tlsKey?: string | undefined;
  /** Failures in a row to bear before giving up. Default: `GRIDJUDGE_RETRIES`, or 20. */
  retries?: number | undefined;
  /** The seconds to wait for a worker that owes something and sends nothing. Default: 30. */
  timeout?: number | undefined;
}

/** @internal */
export interface Settings {
  /** With brackets if it is an IPv6 address. */
  host: string;
  port: number;
  tls: boolean;
  credentials: ChannelCredentials;
  token: string | undefined;
  retries: number;
  timeoutMs: number;
}

const LONGEST_TIMEOUT = 86_400;

/** @internal */
export function settle(address: string | undefined, options: ClientOptions): Settings {
  const {
    token,
    tokenFile,
    tlsCa = variable("TLS_CA"),
    tlsCert = variable("CLIENT_CERT"),
    tlsKey = variable("CLIENT_KEY"),
    retries = Number(variable("RETRIES") ?? 20),
    timeout = 30,
    ...unknown
  } = options;
  for (const name of Object.keys(unknown)) throw new SetupError(`there is no option "${name}"`);
  if (!Number.isInteger(retries) || retries < 0) {
    throw new SetupError("retries (or GRIDJUDGE_RETRIES) must be a whole number, 0 or more");
  }
  if (!(timeout > 0 && timeout <= LONGEST_TIMEOUT)) {
    throw new SetupError(`timeout must be over 0 and at most ${LONGEST_TIMEOUT} seconds`);
  }
  const hasTlsFiles = Boolean(tlsCa ?? tlsCert ?? tlsKey);
  const url = parse(address ?? variable("SERVER") ?? "127.0.0.1:50051", hasTlsFiles);
  const tls = url.protocol === "https:";
  return {
    host: url.hostname,
    port: Number(url.port || (tls ? 443 : 80)),
    tls,
    credentials: tls ? secure(tlsCa, tlsCert, tlsKey) : ChannelCredentials.createInsecure(),
    token: findToken(token, tokenFile),
    retries,
    timeoutMs: timeout * 1000,
  };
}

function variable(name: string): string | undefined {
  const value = process.env[`GRIDJUDGE_${name}`];
  return value === "" ? undefined : value;
}

function parse(address: unknown, hasTlsFiles: boolean): URL {
  if (typeof address !== "string") {
    throw new SetupError("the address comes first: new Client(address or undefined, options)");
  }
  const text = address.includes("://") ? address : `http${hasTlsFiles ? "s" : ""}://${address}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new SetupError(
      `cannot use "${address}": expected HOST:PORT, http://HOST:PORT or https://HOST:PORT`,
    );
  }
  if (hasTlsFiles && url.protocol === "http:") {
    throw new SetupError(`cannot use "${address}": TLS options need an https:// address`);
  }
  return url;
}

function secure(ca?: string, cert?: string, key?: string): ChannelCredentials {
  if (!cert !== !key) throw new SetupError("give tlsCert and tlsKey together");
  const pem = (option: string, path?: string): Buffer | null => {
    if (!path) return null;
    const content = read(option, path);
    if (!content.includes("-----BEGIN")) throw new SetupError(`${option}: ${path} is not PEM`);
    return content;
  };
  const files = [pem("tlsCa", ca), pem("tlsKey", key), pem("tlsCert", cert)] as const;
  try {
    return ChannelCredentials.createSsl(...files);
  } catch (error) {
    throw new SetupError(`cannot use tlsCert with tlsKey: ${reason(error)}`);
  }
}

function findToken(token?: string, file?: string): string | undefined {
  if (token && file) throw new SetupError("give token or tokenFile, not both");
  file ??= variable("TOKEN_FILE");
  token ??= file ? read("tokenFile", file).toString() : process.env.GRIDJUDGE_TOKEN;
  token = token?.trim();
  if (token !== undefined && !/^[ -~]+$/.test(token)) {
    throw new SetupError("the token must be one line of printable ASCII, and not empty");
  }
  return token;
}

function read(option: string, path: string): Buffer {
  // The message of a failed read would repeat the private key.
  if (path.includes("-----BEGIN")) throw new SetupError(`${option} takes a path, not PEM text`);
  try {
    return readFileSync(path);
  } catch (error) {
    throw new SetupError(`cannot read ${option}: ${reason(error)}`);
  }
}
