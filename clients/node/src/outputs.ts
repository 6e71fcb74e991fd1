// Turns whatever a contestant's program gave into an `Output`.

import { isAnyArrayBuffer, isPromise, isUint8Array } from "node:util/types";

import { CaseError } from "./errors.js";
import type { Output } from "./generated/gridjudge/v1/case.js";
import { isList } from "./json.js";

const MAX_OUTPUT_BYTES = 4 << 20;
const MAX_FAILURE_CHARS = 400;
/** An output nests two deep at most, so this is already malformed. It also ends a cycle. */
const MAX_DEPTH = 3;

/** In place of an output: the run failed. */
export class Failure {
  /** Any word or exit code will do, such as `time_limit`. */
  constructor(readonly failure: string | number) {}
}

/** @internal */
export function toOutput(value: unknown): Output {
  if (value === undefined || value === null) return {};
  if (isAnyArrayBuffer(value)) return toOutput(new Uint8Array(value));
  if (isUint8Array(value)) {
    return value.length > MAX_OUTPUT_BYTES ? { oversized: true } : { raw: value };
  }
  if (isPromise(value)) throw new CaseError("invalid_input", "an output is a Promise; await it");
  const { failure } = value as { failure?: unknown };
  if (typeof failure === "string" || typeof failure === "number") {
    return { failure: String(failure).slice(0, MAX_FAILURE_CHARS) };
  }
  const text = typeof value === "string" ? value : print(value, 0, MAX_OUTPUT_BYTES);
  return Buffer.byteLength(text) > MAX_OUTPUT_BYTES ? { oversized: true } : { text };
}

/** @internal The output that a JSON value spells. Numbers keep their digits. */
export function spelledOutput(json: string): Output {
  return toOutput(/^["{n]/.test(json) ? JSON.parse(json) : json);
}

/** A returned value as text. It stops soon after `room` characters. */
function print(value: unknown, depth: number, room: number): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") {
    // Its digits may have been rounded into the right answer, so they must not read as an integer.
    const unsafe = Number.isInteger(value) && !Number.isSafeInteger(value);
    return unsafe ? `unsafe-Number:${value}` : String(value);
  }
  if (typeof value === "string") return JSON.stringify(value.slice(0, Math.max(room, 0)));
  if (!isList(value)) return value === null ? "null" : `<${typeof value}>`;
  if (depth === MAX_DEPTH) return "[...]";
  let text = "[";
  for (let at = 0; at < value.length && text.length <= room; at++) {
    text += (at > 0 ? "," : "") + print(value[at], depth + 1, room - text.length);
  }
  return `${text}]`;
}
