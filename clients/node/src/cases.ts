// Encodes cases, and makes each fit a request. One over the worker's limit would end the call.

import { asCaseError, CaseError } from "./errors.js";
import { type Output, TestCase } from "./generated/gridjudge/v1/case.js";
import { findId, isLine, membersOf, needsCare, objectOf, stringify, textOf } from "./json.js";
import type { Member } from "./json.js";
import { spelledOutput, toOutput } from "./outputs.js";
import { type Item, tooLong, wrap } from "./wire.js";

type Integer = number | bigint;
type Rows = readonly ArrayLike<Integer>[];

/** An object of a case file. `commands`, `queries` or `build_frame` tells the problem. */
export interface CaseObject {
  id?: string | Integer;
  problem?: string | number;
  board?: Rows;
  commands?: Rows;
  n?: Integer;
  m?: Integer;
  x?: Integer;
  y?: Integer;
  queries?: Rows;
  build_frame?: Rows;
  /** The setter's answer. If it is wrong, the case is an error. */
  expected?: Rows | Integer | string | Uint8Array;
  /** Text, bytes, what `solution()` returned, or a `Failure`. It gets a verdict. */
  output?: unknown;
  group?: string | Integer;
  points?: Integer;
}

/** An object, or one line of a case file, which is sent unparsed. */
export type Case = CaseObject | string | Uint8Array;

export interface GeneratedCase extends CaseObject {
  id: string;
  group: string;
  points: number;
  board?: number[][];
  commands?: number[][];
  n?: number;
  m?: number;
  x?: number;
  y?: number;
  queries?: number[][];
  build_frame?: number[][];
  expected: number[][] | bigint;
}

/** The field for cases in `EvaluateRequest`, `GradeRequest` and `ExplainRequest` alike. */
const CASE_FIELD = 1;
/** In `TestCase`. */
const JSON_FIELD = 5;
/** Nothing else would show that the number under one of these keys is not the one that was meant. */
const EXACT_KEYS = new Set(["id", "expected", "result", "group", "points"]);

/** @internal */
export function encodeCase(given: Case, maxBytes: number): Item {
  try {
    const fields = isLine(given) ? { json: textOf(given) } : fromObject(given);
    let request = encode(fields);
    if (request.length > maxBytes && isLine(given)) request = encode(withOutputApart(fields.json));
    if (request.length > maxBytes) throw tooLong(maxBytes);
    return { request };
  } catch (error) {
    return { id: findId(given), error: asCaseError(error) };
  }
}

/** @internal */
export function parseGenerated(line: string): GeneratedCase {
  const test = JSON.parse(line) as GeneratedCase;
  const expected: unknown = test.expected;
  if (typeof expected === "string") test.expected = BigInt(expected);
  return test;
}

interface Fields {
  json: string;
  output?: Output;
}

function encode({ json, output }: Fields): Uint8Array {
  if (!output) return wrap(CASE_FIELD, json, JSON_FIELD);
  const input = wrap(JSON_FIELD, json);
  return wrap(
    CASE_FIELD,
    Buffer.concat([input, TestCase.encode(TestCase.create({ output })).finish()]),
  );
}

function fromObject(given: unknown): Fields {
  if (typeof given !== "object" || given === null || Array.isArray(given) || "then" in given) {
    throw new CaseError("invalid_input", "a case must be an object, or a line of JSON");
  }
  const values = given as Record<string, unknown>;
  let plain = !("output" in values);
  for (const key in values) {
    const value = values[key];
    if (typeof value === "number" && !Number.isSafeInteger(value) && EXACT_KEYS.has(key)) {
      const advice = "which is not a safe integer; give a large one as a BigInt";
      throw new CaseError("invalid_input", `${key} is the Number ${value}, ${advice}`);
    }
    plain &&= !needsCare(value);
  }
  if (plain) return { json: stringify(values) };
  const members = Object.entries(values)
    .filter(([key, value]) => key !== "output" && value !== undefined)
    .map(([key, value]): Member => [
      key,
      stringify(value instanceof Uint8Array ? textOf(value) : value),
    ]);
  return {
    json: objectOf(members),
    output: "output" in values ? toOutput(values.output) : undefined,
  };
}

/** A line with its output in a field of its own, where an oversized one takes no room. */
function withOutputApart(json: string): Fields {
  const members = membersOf(json);
  const outputs = members.filter(([key]) => key === "output");
  if (outputs.length !== 1) return { json };
  const rest = members.filter(([key]) => key !== "output");
  return { json: objectOf(rest), output: spelledOutput(outputs[0][1]) };
}
