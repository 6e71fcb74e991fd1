// The messages of the two calls that stream both ways.

import { CaseError } from "./errors.js";
import type { Plan, Read } from "./exchange.js";
import type { Feed } from "./feed.js";
import type { CaseResult } from "./generated/gridjudge/v1/case.js";
import * as pb from "./generated/gridjudge/v1/grade.js";
import { EvaluateRequest, EvaluateResponse } from "./generated/gridjudge/v1/judge.js";
import type { Job } from "./job.js";
import { AnswerKey } from "./key.js";
import { type Report, toReport, Unscored } from "./reports.js";
import { type Result, toResult, unfitResult } from "./results.js";
import { chunks, decode, type Encoded, unwrap } from "./wire.js";

/** In `GradeResponse`. */
const KEY_FIELD = 4;

export function evaluation(strict: boolean): Plan<CaseResult, Result> {
  return {
    method: "Evaluate",
    opening: [],
    flags: EvaluateRequest.encode({ cases: [], strict }).finish(),
    read(response): Read<CaseResult> {
      const { results, summary } = decode(EvaluateResponse, response);
      return { replies: results, total: summary?.cases };
    },
    outcome: toResult,
    unfit: unfitResult,
  };
}

export class Grading implements Plan<pb.Report, Report> {
  readonly method = "Grade";
  readonly flags = new Uint8Array();
  readonly opening: Uint8Array[];
  readonly outcome = toReport;
  readonly testCount: number;
  /** Set once the worker has sent it. */
  key: AnswerKey | undefined;
  #digest = "";

  constructor(tests: Encoded[] | AnswerKey, options: { wide?: boolean } & Partial<pb.EndOfTests>) {
    const { wide, detail, answerKey } = options;
    const end = gradeRequest({ endOfTests: pb.EndOfTests.create({ detail, answerKey }) });
    const isKey = tests instanceof AnswerKey;
    this.opening = [...(isKey ? [tests.gradeRequest] : chunks(tests, gradeRequest({ wide }))), end];
    this.testCount = (isKey ? tests.testIds : tests).length;
  }

  read(response: Buffer): Read<pb.Report> {
    const { testSet, answerKey, reports, summary } = decode(pb.GradeResponse, response);
    if (testSet) this.#digest = testSet.digest;
    const key = answerKey && unwrap(KEY_FIELD, response);
    if (key) this.key = AnswerKey.fromBytes(key);
    return { accepted: testSet !== undefined, replies: reports, total: summary?.submissions };
  }

  unfit({ id, error }: { id: string; error: CaseError }, index: number): Report {
    return new Unscored(index, id, this.#digest, error);
  }
}

function gradeRequest(fields: Partial<pb.GradeRequest>): Uint8Array {
  return pb.GradeRequest.encode(pb.GradeRequest.create(fields)).finish();
}

/** All of a started feed's tests. They are kept, because a new stream needs them again. */
export async function gatherTests(
  job: Job,
  feed: Feed<unknown>,
  maxTests: number,
): Promise<Encoded[]> {
  const tests: Encoded[] = [];
  for (;;) {
    job.check();
    for (const item of feed.items) {
      if ("error" in item) {
        const name = item.id ? JSON.stringify(item.id) : `at index ${tests.length}`;
        throw new CaseError(item.error.code, `test ${name}: ${item.error.message}`);
      }
      if (tests.push(item) > maxTests) {
        throw new CaseError("limit_exceeded", `there are more than ${maxTests} tests`);
      }
    }
    feed.release(feed.items.length);
    if (feed.end?.failed) throw feed.end.error;
    if (feed.end) return tests;
    await job.bell.wait();
  }
}
