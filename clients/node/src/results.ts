// What the caller gets for a case.

import { CaseError, type ErrorCode, ProtocolError } from "./errors.js";
import type { AppsTrace } from "./generated/gridjudge/v1/apps.js";
import type { BallTrace } from "./generated/gridjudge/v1/ball.js";
import type * as pb from "./generated/gridjudge/v1/case.js";
import type { FrameTrace } from "./generated/gridjudge/v1/frame.js";
import type { DescribeResponse, ExplainResponse } from "./generated/gridjudge/v1/judge.js";
import type { Bounds, Limits } from "./generated/gridjudge/v1/judge.js";
import { type Named, named } from "./names.js";

export type Problem = "apps" | "ball" | "frame";
export type Verdict =
  "accepted" | "wrong_answer" | "malformed_output" | "missing_output" | "failed_run";
/** Rows for apps and frame. A ball answer reaches 10^18, so it is a `bigint`. */
export type Answer = number[][] | bigint;

/** What came of one case. */
export interface Result {
  /** The case's position among those given, from 0. */
  readonly index: number;
  /** Empty if the case has none. */
  readonly id: string;
  readonly problem: Problem | undefined;
  /** The right answer. If the case is an error, reading it throws `error`. */
  readonly answer: Answer;
  /** Set if the case has an output and an answer. */
  readonly verdict: Verdict | undefined;
  /** Why the output was not accepted. It can reveal the answer. */
  readonly detail: string | undefined;
  readonly error: CaseError | undefined;
  /** Keys that mean nothing. One may be a slip, such as `stdout` for `output`. */
  readonly ignoredKeys: readonly string[];
}

/** One page of a case's steps. The trace of the case's problem is set. */
export interface Explanation {
  result: Result;
  totalSteps: number;
  /** The `firstStep` of the next page; undefined on the last one. */
  nextStep: number | undefined;
  apps: Named<AppsTrace> | undefined;
  ball: Named<BallTrace> | undefined;
  frame: Named<FrameTrace> | undefined;
  /** Set if `picture` asked for it. */
  svg: string | undefined;
}

export interface Description {
  version: string;
  problems: { name: string; number: number; bounds: Bounds[] }[];
  limits: Limits;
}

type Head = Pick<Result, "index" | "id" | "problem" | "ignoredKeys">;

abstract class Outcome {
  readonly index: number;
  readonly id: string;
  readonly problem: Problem | undefined;
  readonly ignoredKeys: readonly string[];

  constructor(head: Head) {
    this.index = head.index;
    this.id = head.id;
    this.problem = head.problem;
    this.ignoredKeys = head.ignoredKeys;
  }
}

class Solved extends Outcome implements Result {
  declare readonly error: undefined;

  constructor(
    head: Head,
    readonly answer: Answer,
    readonly verdict: Verdict | undefined,
    readonly detail: string | undefined,
  ) {
    super(head);
  }

  toJSON(): object {
    const { index, id, problem, answer, verdict, detail } = this;
    const exact = typeof answer === "bigint" ? String(answer) : answer;
    return { index, id, problem, answer: exact, verdict, detail };
  }
}

class Unsolved extends Outcome implements Result {
  declare readonly verdict: undefined;
  declare readonly detail: undefined;

  constructor(
    head: Head,
    readonly error: CaseError,
  ) {
    super(head);
  }

  get answer(): never {
    throw this.error;
  }

  toJSON(): object {
    const { index, id, problem, error } = this;
    return { index, id, problem, code: error.code, error: error.message };
  }
}

/** @internal */
export function toResult(reply: pb.CaseResult, index: number): Result {
  const { id, ignoredKeys, answer, error, judgement } = reply;
  const problem =
    reply.problem === "PROBLEM_UNSPECIFIED" ? undefined : (named(reply.problem) as Problem);
  const head = { index, id, problem, ignoredKeys };
  if (error) return new Unsolved(head, toCaseError(error));
  if (answer?.json === undefined) throw new ProtocolError(`result ${index} has no answer`);
  const value = JSON.parse(answer.json) as number[][] | string;
  return new Solved(
    head,
    typeof value === "string" ? BigInt(value) : value,
    judgement && toVerdict(judgement.verdict),
    judgement?.detail === "" ? undefined : judgement?.detail,
  );
}

/** @internal */
export function unfitResult(item: { id: string; error: CaseError }, index: number): Result {
  return new Unsolved({ index, id: item.id, problem: undefined, ignoredKeys: [] }, item.error);
}

/** @internal */
export function toCaseError({ code, message }: pb.CaseError): CaseError {
  return new CaseError(named(code) as ErrorCode, message);
}

/** @internal */
export function toVerdict(verdict: pb.Verdict): Verdict {
  return named(verdict) as Verdict;
}

/** @internal */
export function toExplanation(response: ExplainResponse): Explanation {
  const { result, totalSteps, nextStep, apps, ball, frame, svg } = response;
  if (!result) throw new ProtocolError("it has no result");
  return {
    result: toResult(result, 0),
    totalSteps,
    nextStep,
    ...named({ apps, ball, frame }),
    svg: svg || undefined,
  };
}

/** @internal */
export function toDescription({ version, problems, limits }: DescribeResponse): Description {
  if (!limits) throw new ProtocolError("it has no limits");
  return {
    version,
    problems: problems.map(({ name, number, bounds }) => ({ name, number, bounds })),
    limits,
  };
}
