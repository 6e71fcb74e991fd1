// Encodes submissions, and cuts a large one into parts that each fit a request.

import { asCaseError, CaseError } from "./errors.js";
import { Submission as Message, type TestOutput } from "./generated/gridjudge/v1/grade.js";
import { findId, isId, isLine, membersOf, spelledId, textOf } from "./json.js";
import { spelledOutput, toOutput } from "./outputs.js";
import { type Item, MAX_ID_BYTES, type Unfit, wrap } from "./wire.js";

/** By test id: text, bytes, what `solution()` returned, or a `Failure`. */
export type Outputs = Readonly<Record<string, unknown>> | ReadonlyMap<string | number, unknown>;

/** An object, or one line of a submissions file, which is sent unparsed. */
export type Submission = { id: string | number | bigint; outputs: Outputs } | string | Uint8Array;

const PART_FIELD = 4;
const SUBMISSIONS_FIELD = 5;
const PART_BYTES = 1 << 20;
/** The most that the wire adds to an output and its test's id. */
const FRAMING = 32;

/** @internal One or more `Submission` messages of at most `maxBytes`, which make one submission. */
export function cutSubmission(given: Submission, maxBytes: number): Uint8Array[] | Unfit {
  try {
    if (!isLine(given)) return cut(given.id, fromObject(given.outputs), maxBytes);
    const json = textOf(given);
    if (Buffer.byteLength(json) <= maxBytes) {
      return [Message.encode({ id: "", outputs: [], json }).finish()];
    }
    const members = membersOf(json);
    const lists = members.filter(([key]) => key === "outputs");
    if (lists.length !== 1) throw new CaseError("invalid_input", "expected one key `outputs`");
    const outputs = membersOf(lists[0][1]).map(([testId, value]) => ({
      testId,
      output: spelledOutput(value),
    }));
    return cut(spelledId(members) ?? "", outputs, maxBytes);
  } catch (error) {
    return { id: findId(given), error: asCaseError(error) };
  }
}

/** @internal The requests of a `Grade` call for what `cutSubmission` gave. */
export function forGrade(messages: Uint8Array[] | Unfit): Item {
  if ("error" in messages) return messages;
  const request = wrap(SUBMISSIONS_FIELD, messages[messages.length - 1]);
  if (messages.length === 1) return { request };
  return { request, parts: messages.slice(0, -1).map((part) => wrap(PART_FIELD, part)) };
}

function fromObject(outputs: unknown): TestOutput[] {
  // Anything else would read as no outputs, and score 0.
  const kind = Object.prototype.toString.call(outputs);
  if (kind !== "[object Object]" && kind !== "[object Map]") {
    throw new CaseError("invalid_input", "outputs must be an object or a Map, by test id");
  }
  const entries =
    kind === "[object Map]"
      ? [...(outputs as Map<unknown, unknown>)]
      : Object.entries(outputs as object);
  return entries.map(([testId, value]) => ({ testId: String(testId), output: toOutput(value) }));
}

function cut(givenId: unknown, outputs: TestOutput[], maxBytes: number): Uint8Array[] {
  if (!isId(givenId)) throw new CaseError("invalid_input", "the id must be a string or an integer");
  const id = String(givenId);
  const idBytes = Buffer.byteLength(id);
  if (idBytes > MAX_ID_BYTES) {
    const message = `the id has ${idBytes} bytes, expected at most ${MAX_ID_BYTES}`;
    throw new CaseError("limit_exceeded", message);
  }
  const sizes = outputs.map(sizeOf);
  const fits = sizes.reduce((sum, size) => sum + size, 0) <= maxBytes;
  const partBytes = fits ? maxBytes : Math.min(PART_BYTES, maxBytes);
  const parts: TestOutput[][] = [[]];
  let bytes = 0;
  for (const [at, output] of outputs.entries()) {
    if (sizes[at] > maxBytes) {
      const test = JSON.stringify(output.testId.slice(0, MAX_ID_BYTES));
      const message = `the output for ${test} does not fit the worker's request limit`;
      throw new CaseError("limit_exceeded", message);
    }
    if (bytes > 0 && bytes + sizes[at] > partBytes) {
      parts.push([]);
      bytes = 0;
    }
    parts[parts.length - 1].push(output);
    bytes += sizes[at];
  }
  return parts.map((part) => Message.encode({ id, outputs: part }).finish());
}

function sizeOf({ testId, output }: TestOutput): number {
  const content = output?.text ?? output?.raw ?? output?.failure ?? "";
  return Buffer.byteLength(testId) + Buffer.byteLength(content) + FRAMING;
}
