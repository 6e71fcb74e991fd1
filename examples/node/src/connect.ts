// What the two programs share: the connection, and reporting failure.

import { fileURLToPath } from "node:url";

import { credentials, loadPackageDefinition, Metadata } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

import type { JudgeServiceClient } from "../generated/gridjudge/v1/JudgeService.js";
import type { ProtoGrpcType } from "../generated/judge.js";

// These options must match the flags of the `generate` script, or the types will lie.
const definition = loadSync("gridjudge/v1/judge.proto", {
  // Relative to the compiled file, in build/src/.
  includeDirs: [fileURLToPath(new URL("../../../../proto", import.meta.url))],
  // A ball answer reaches 10^18, which `Number` would round.
  longs: String,
  enums: String,
  defaults: true,
  oneofs: true,
});
const { gridjudge } = loadPackageDefinition(definition) as unknown as ProtoGrpcType;
const { JudgeService } = gridjudge.v1;

/** Runs `program` with a client, and turns a failure into one line and a non-zero exit. */
export async function withJudge(
  program: (judge: JudgeServiceClient, metadata: Metadata) => Promise<void>,
): Promise<void> {
  const { GRIDJUDGE_SERVER: address, GRIDJUDGE_TOKEN: token } = process.env;
  const judge = new JudgeService(address || "127.0.0.1:50051", credentials.createInsecure());
  try {
    const metadata = new Metadata();
    if (token) metadata.set("authorization", `Bearer ${token}`);
    await program(judge, metadata);
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  } finally {
    judge.close();
  }
}
