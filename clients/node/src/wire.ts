// Encoded messages. Two of one type, joined, are a message with the fields of both, so each item
// is encoded once and a request is only a run of items.

import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

import { CaseError, ProtocolError, reason } from "./errors.js";

/** Large enough to share among a worker's threads, small enough to be cheap to send again. */
export const CHUNK_BYTES = 256 << 10;
export const MAX_ID_BYTES = 256;

/** A case or a submission, ready to send. */
export interface Encoded {
  /** A request that holds it alone. */
  request: Uint8Array;
  /** Requests that must go just before it, each by itself. */
  parts?: Uint8Array[];
}

/** One that cannot be sent, and gets its error here. */
export interface Unfit {
  id: string;
  error: CaseError;
}

export type Item = Encoded | Unfit;

export function sizeOf(item: Item): number {
  if ("error" in item) return 0;
  return (
    item.parts?.reduce((sum, part) => sum + part.length, item.request.length) ?? item.request.length
  );
}

export function tooLong(maxBytes: number): CaseError {
  return new CaseError("limit_exceeded", `it is longer than the limit of ${maxBytes} bytes`);
}

/** The requests that carry `items`. Each run of items ends with the fields in `flags`. */
export function* chunks(items: Iterable<Encoded>, flags: Uint8Array): Generator<Uint8Array> {
  let [run, bytes]: [Uint8Array[], number] = [[], 0];
  for (const { request, parts } of items) {
    if (run.length > 0 && (parts || bytes + request.length > CHUNK_BYTES)) {
      yield join(run, flags);
      [run, bytes] = [[], 0];
    }
    if (parts) yield* parts;
    run.push(request);
    bytes += request.length;
  }
  if (run.length > 0) yield join(run, flags);
}

function join(run: Uint8Array[], flags: Uint8Array): Uint8Array {
  return run.length === 1 && flags.length === 0 ? run[0] : Buffer.concat([...run, flags]);
}

/**
 * A message whose one field, `number`, is a string or an encoded message. With `inner`, the content
 * is that field of that field. Both are below 16. The generated encoders would copy a case twice more.
 */
export function wrap(number: number, content: Uint8Array | string, inner?: number): Uint8Array {
  const length = Buffer.byteLength(content);
  const innerHead = inner === undefined ? [] : headOf(inner, length);
  const head = headOf(number, innerHead.length + length);
  head.push(...innerHead);
  const message = Buffer.allocUnsafe(head.length + length);
  for (let at = 0; at < head.length; at++) message[at] = head[at];
  if (typeof content === "string") message.write(content, head.length);
  else message.set(content, head.length);
  return message;
}

function headOf(number: number, length: number): number[] {
  const head = [(number << 3) | WireType.LengthDelimited];
  for (; length > 0x7f; length >>>= 7) head.push((length & 0x7f) | 0x80);
  head.push(length);
  return head;
}

/** The bytes of the field `number`, with any inner fields that this release does not know. */
export function unwrap(number: number, message: Uint8Array): Uint8Array | undefined {
  const reader = new BinaryReader(message);
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (field === number) return reader.bytes();
    reader.skip(type);
  }
  return undefined;
}

export function decode<T>(type: { decode(bytes: Uint8Array): T }, response: Uint8Array): T {
  try {
    return type.decode(response);
  } catch (error) {
    throw new ProtocolError(reason(error));
  }
}
