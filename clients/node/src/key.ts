import { CaseError } from "./errors.js";
import { AnswerKey as Message } from "./generated/gridjudge/v1/grade.js";
import { wrap } from "./wire.js";

const GRADE_ONE_FIELD = 1;
const GRADE_FIELD = 6;

/** All that it takes to grade submissions. It holds the answers, so keep it from contestants. */
export class AnswerKey {
  /** Identifies the test set. Each report has it too. */
  readonly digest: string;
  readonly testIds: readonly string[];
  readonly #bytes: Uint8Array;
  readonly #gradeOneRequest: Uint8Array;

  private constructor(bytes: Uint8Array, message: Message) {
    this.digest = message.digest;
    this.testIds = message.tests.map((test) => test.id);
    this.#bytes = bytes;
    this.#gradeOneRequest = wrap(GRADE_ONE_FIELD, bytes);
  }

  /** Opens a stored key. The worker verifies its checksum at each use. */
  static fromBytes(stored: Uint8Array): AnswerKey {
    const bytes = Uint8Array.from(stored);
    try {
      const message = Message.decode(bytes);
      if (message.checksum.length > 0) return new AnswerKey(bytes, message);
    } catch {
      // The decoder's own words would not help.
    }
    throw new CaseError("invalid_input", "these bytes are not an answer key; make it again");
  }

  /** The form to store: the `AnswerKey` message, which is the same in every language. */
  toBytes(): Uint8Array {
    return Buffer.from(this.#bytes);
  }

  /** @internal A `GradeOneRequest` with the key alone. */
  get gradeOneRequest(): Uint8Array {
    return this.#gradeOneRequest;
  }

  /** @internal A `GradeRequest` with the key alone. */
  get gradeRequest(): Uint8Array {
    return wrap(GRADE_FIELD, this.#bytes);
  }
}
