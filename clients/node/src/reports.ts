// What the caller gets for a submission.

import { type CaseError, ProtocolError } from "./errors.js";
import type * as pb from "./generated/gridjudge/v1/grade.js";
import { toCaseError, toVerdict, type Verdict } from "./results.js";

export interface GroupScore {
  readonly name: string;
  readonly points: number;
  readonly maxPoints: number;
}

/** What came of one submission. If it has an `error`, reading any part of the score throws that. */
export interface Report {
  /** The submission's position among those given, from 0. */
  readonly index: number;
  readonly id: string;
  /** The test set's digest. A stored report with another digest needs regrading. */
  readonly digest: string;
  /** Why there is no score. This is not a score of 0. */
  readonly error: CaseError | undefined;
  readonly points: number;
  readonly maxPoints: number;
  readonly groups: readonly GroupScore[];
  /** By test id. */
  readonly verdicts: Readonly<Record<string, Verdict>>;
  /** By test id, if `detail` asked: why an output was not accepted. It can reveal answers. */
  readonly details: Readonly<Record<string, string>>;
}

/** @internal */
export class Unscored implements Report {
  constructor(
    readonly index: number,
    readonly id: string,
    readonly digest: string,
    readonly error: CaseError,
  ) {}

  get points(): never {
    throw this.error;
  }

  get maxPoints(): never {
    throw this.error;
  }

  get groups(): never {
    throw this.error;
  }

  get verdicts(): never {
    throw this.error;
  }

  get details(): never {
    throw this.error;
  }

  toJSON(): object {
    const { index, id, digest, error } = this;
    return { index, id, digest, code: error.code, error: error.message };
  }
}

/** @internal */
export function toReport({ id, digest, score, error }: pb.Report, index: number): Report {
  if (error) return new Unscored(index, id, digest, toCaseError(error));
  if (!score) throw new ProtocolError(`report ${index} has no score`);
  const { points, maxPoints, groups } = score;
  const verdicts = Object.fromEntries(
    score.verdicts.map((test) => [test.testId, toVerdict(test.verdict)]),
  );
  const details = Object.fromEntries(
    score.verdicts.filter((test) => test.detail).map((test) => [test.testId, test.detail]),
  );
  return { index, id, digest, error, points, maxPoints, groups, verdicts, details };
}
