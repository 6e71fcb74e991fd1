// The connection that a client's calls share.

import { Client, type ClientDuplexStream, Metadata } from "@grpc/grpc-js";

import type { Settings } from "./settings.js";

export type Method = "Describe" | "Evaluate" | "Explain" | "Generate" | "Grade" | "GradeOne";

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::(1|ffff:7f..:.+)?\])$/;

interface Connection {
  client: Client;
  calls: number;
}

export interface Lease {
  stream: ClientDuplexStream<Uint8Array, Buffer>;
  /** After a failure, later calls get a new connection, so that a balancer can choose again. */
  release: (failed: boolean) => void;
}

export class Link {
  /** Whether a worker has ever answered. After that, a failure is not a wrong setting. */
  proven = false;
  #current: Connection | undefined;

  constructor(readonly settings: Settings) {}

  /** Starts a call. On the wire, every shape of call is a stream in both directions. */
  open(method: Method): Lease {
    const connection = (this.#current ??= { client: this.#connect(), calls: 0 });
    const metadata = new Metadata();
    metadata.set("gridjudge-heartbeats", "1");
    if (this.settings.token) metadata.set("authorization", `Bearer ${this.settings.token}`);
    const stream = connection.client.makeBidiStreamRequest(
      `/gridjudge.v1.JudgeService/${method}`,
      (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
      (bytes) => bytes,
      metadata,
    );
    connection.calls += 1;
    const release = (failed: boolean): void => {
      connection.calls -= 1;
      if (failed && this.#current === connection) this.#current = undefined;
      if (connection.calls === 0 && this.#current !== connection) connection.client.close();
    };
    return { stream, release };
  }

  close(): void {
    if (this.#current?.calls === 0) this.#current.client.close();
    this.#current = undefined;
  }

  #connect(): Client {
    const { host, port, credentials } = this.settings;
    return new Client(`dns:${host}:${port}`, credentials, {
      "grpc.enable_channelz": 0,
      "grpc.enable_http_proxy": LOOPBACK.test(host) ? 0 : 1,
      "grpc.enable_retries": 0,
      "grpc.service_config_disable_resolution": 1,
      // With the global pool, a new channel would take up the old connection.
      "grpc.use_local_subchannel_pool": 1,
    });
  }
}
