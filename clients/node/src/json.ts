// JSON without rounding: `JSON.parse` rounds large integers, and `JSON.stringify` refuses BigInts.

import { CaseError } from "./errors.js";
import { MAX_ID_BYTES } from "./wire.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function isLine(value: unknown): value is string | Uint8Array {
  return typeof value === "string" || value instanceof Uint8Array;
}

export function textOf(line: string | Uint8Array): string {
  if (typeof line === "string") return line.startsWith("\ufeff") ? line.slice(1) : line;
  try {
    return utf8.decode(line);
  } catch {
    throw new CaseError("invalid_input", "it is not UTF-8");
  }
}

/** Whether it is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Whether `JSON.stringify` is likely to spoil it or refuse it. Only first elements are looked at. */
export function needsCare(value: unknown): boolean {
  const row: unknown = Array.isArray(value) ? value[0] : value;
  return typeof row === "bigint" || ArrayBuffer.isView(row);
}

/** JSON in which a BigInt is an integer, and a typed array is an array. */
export function stringify(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (["undefined", "function", "symbol"].includes(typeof value)) return "null";
  if (!needsCare(value)) {
    try {
      return JSON.stringify(value);
    } catch (error) {
      if (!String(error).includes("BigInt")) throw error;
    }
  }
  if (isList(value)) return `[${Array.from(value, stringify).join()}]`;
  return objectOf(Object.entries(value as object).map(([key, item]) => [key, stringify(item)]));
}

/** A key, and its value as JSON text. */
export type Member = [key: string, value: string];

export function objectOf(members: Member[]): string {
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}:${value}`).join()}}`;
}

/** The members of the JSON object `text`, with each value as it is spelled. */
export function membersOf(text: string): Member[] {
  JSON.parse(text); // The walk below relies on valid JSON.
  if (!/^\s*\{/.test(text)) throw new CaseError("invalid_input", "expected a JSON object");
  const members: Member[] = [];
  let [depth, start, colon] = [0, text.indexOf("{") + 1, -1];
  for (let at = start; depth >= 0; at++) {
    const char = text[at];
    if (char === '"') {
      while (text[++at] !== '"') if (text[at] === "\\") at++;
    } else if (depth === 0 && char === ":") {
      colon = at;
    } else if (depth === 0 && (char === "," || char === "}") && colon > start) {
      members.push([
        JSON.parse(text.slice(start, colon)) as string,
        text.slice(colon + 1, at).trim(),
      ]);
      start = at + 1;
    }
    if (char === "[" || char === "{") depth++;
    else if (char === "]" || char === "}") depth--;
  }
  return members;
}

/** The id of a case or a submission that cannot be sent, as far as it can be told. */
export function findId(item: unknown): string {
  try {
    const id = isLine(item) ? spelledId(membersOf(textOf(item))) : (item as { id?: unknown }).id;
    return isId(id) ? String(id).slice(0, MAX_ID_BYTES) : "";
  } catch {
    return "";
  }
}

export function isId(id: unknown): id is string | number | bigint {
  return typeof id === "string" || typeof id === "bigint" || Number.isSafeInteger(id);
}

export function spelledId(members: Member[]): unknown {
  const id = members.find(([key]) => key === "id")?.[1] ?? "null";
  return /^-?\d+$/.test(id) ? id : JSON.parse(id);
}
