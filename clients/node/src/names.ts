// The schema's enum values, under the names that the command line prints.

const PREFIXES = [
  "ARROW",
  "DIRECTION",
  "ERROR_CODE",
  "FRAME_ACTION",
  "FRAME_EFFECT",
  "PIECE_KIND",
  "PROBLEM",
  "VERDICT",
] as const;
const PREFIX = new RegExp(`^(${PREFIXES.join("|")})_`);
const names = new Map<string, string>();

export type Named<T> = T extends `${(typeof PREFIXES)[number]}_${infer Name}`
  ? Lowercase<Name>
  : T extends string
    ? Lowercase<T>
    : { [K in keyof T]: Named<T[K]> };

/** Renames an enum value, or all within a message that has no other strings. */
export function named<T>(value: T): Named<T>;
export function named(value: unknown): unknown {
  if (typeof value === "string") {
    if (!names.has(value)) names.set(value, value.replace(PREFIX, "").toLowerCase());
    return names.get(value);
  }
  if (Array.isArray(value)) return value.map(named);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, named(item)]));
}
