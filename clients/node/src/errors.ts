export type ErrorCode = "invalid_input" | "limit_exceeded" | "wrong_expected" | "internal";

/** The base of the package's errors. The results before one are right. */
export class GridjudgeError extends Error {
  override name = "GridjudgeError";
}

/** Why one case has no answer, or one submission no score. */
export class CaseError extends GridjudgeError {
  override name = "CaseError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** The address, the token or the TLS settings cannot be used, or the client is closed. */
export class SetupError extends GridjudgeError {
  override name = "SetupError";
}

/** The worker said no, and would again. */
export class RefusedError extends GridjudgeError {
  override name = "RefusedError";

  constructor(
    /** The gRPC status in lower case, such as `unauthenticated`. */
    readonly status: string,
    message: string,
  ) {
    super(message);
  }
}

/** No worker answered, however often it was tried. */
export class UnavailableError extends GridjudgeError {
  override name = "UnavailableError";
}

/** The worker broke the API's promises. */
export class ProtocolError extends GridjudgeError {
  override name = "ProtocolError";

  constructor(fault: string) {
    super(`the worker's response is wrong: ${fault}`);
  }
}

/** The first line of whatever was thrown. */
export function reason(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n", 1)[0];
}

/** What went wrong while one item was encoded, as that item's own error. */
export function asCaseError(error: unknown): CaseError {
  if (error instanceof CaseError) return error;
  return new CaseError("invalid_input", `it cannot be read: ${reason(error)}`);
}
