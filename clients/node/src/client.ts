import { type Case, encodeCase, type GeneratedCase } from "./cases.js";
import { ProtocolError, SetupError } from "./errors.js";
import { exchange } from "./exchange.js";
import { Feed, type Source } from "./feed.js";
import { generate } from "./generate.js";
import { GenerateRequest } from "./generated/gridjudge/v1/generate.js";
import { GradeOneRequest, GradeOneResponse } from "./generated/gridjudge/v1/grade.js";
import * as pb from "./generated/gridjudge/v1/judge.js";
import { Job } from "./job.js";
import { AnswerKey } from "./key.js";
import { Link } from "./link.js";
import { evaluation, gatherTests, Grading } from "./plans.js";
import { type Report, toReport, Unscored } from "./reports.js";
import type { Description, Explanation, Problem, Result } from "./results.js";
import { toDescription, toExplanation } from "./results.js";
import { type ClientOptions, settle } from "./settings.js";
import { cutSubmission, forGrade, type Outputs, type Submission } from "./submissions.js";
import { decode, type Encoded, type Item, wrap } from "./wire.js";

export interface CallOptions {
  /** Cancels the call, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface CaseOptions extends CallOptions {
  /** Also refuses what the statement rules out, and unknown keys. */
  strict?: boolean;
}

export interface ExplainOptions extends CaseOptions {
  /** The page's first step, from 0. */
  firstStep?: number;
  /** The most steps wanted: 100 by default, and 500 at most. */
  pageSize?: number;
  /** Asks for `svg`. */
  picture?: boolean;
}

export interface GenerateOptions extends CallOptions {
  /** The same seed gives the same set. Default: 1. */
  seed?: number | bigint;
  /** Default: 100. */
  count?: number;
  /** Default: all. */
  families?: readonly string[];
}

export interface TestOptions extends CallOptions {
  /** Holds the tests to the worker's limits, not the statement's, and allows unknown keys. */
  wide?: boolean;
}

export interface ReportOptions extends CallOptions {
  /** Fills in `details`, which can reveal answers. */
  detail?: boolean;
}

export interface GradeOptions extends TestOptions, ReportOptions {}

/** The most items, and the most verdicts, that are drawn ahead of the caller. */
const WINDOW_ITEMS = 4096;
const WINDOW_VERDICTS = 100_000;
/** The most that a request adds to the items in it. */
const FRAMING = 1 << 10;
/** In `GradeOneRequest`. */
const SUBMISSION_FIELD = 2;
const PROBLEMS = new Map(
  Object.entries({ apps: "PROBLEM_APPS", ball: "PROBLEM_BALL", frame: "PROBLEM_FRAME" } as const),
);

/** A client of one worker or load balancer. Any number of calls may share it. */
export class Client {
  readonly #link: Link;
  readonly #jobs = new Set<Job>();
  #limits: pb.Limits | undefined;
  #closed = false;

  /** `address` is `HOST:PORT` or a URL. Default: `GRIDJUDGE_SERVER`, or `127.0.0.1:50051`. */
  constructor(address?: string, options: ClientOptions = {}) {
    this.#link = new Link(settle(address, options));
  }

  /** Solves one case. An invalid one throws its `CaseError`. */
  async solve(testCase: Case, options: CaseOptions = {}): Promise<Result> {
    const [result] = await collect(this.evaluate([testCase], options));
    if (result.error) throw result.error;
    return result;
  }

  /** Gives one result per case, in order. The cases are drawn lazily, and may be endless. */
  evaluate(cases: Source<Case>, options: CaseOptions = {}): AsyncGenerator<Result, void> {
    return this.#stream(options, (job) => this.#evaluate(job, cases, options.strict ?? false));
  }

  /** Makes the test set that `gridjudge generate` writes. */
  generate(problem: Problem, options: GenerateOptions = {}): AsyncGenerator<GeneratedCase, void> {
    const { seed, count, families } = options;
    if (!PROBLEMS.has(problem)) throw new TypeError('expected "apps", "ball" or "frame"');
    if (families && !Array.isArray(families)) throw new TypeError("families must be an array");
    checkWhole(64, { seed });
    checkWhole(32, { count });
    const request = GenerateRequest.create({
      problem: PROBLEMS.get(problem),
      seed: seed?.toString(),
      count,
      families: [...(options.families ?? [])],
    });
    return this.#stream(options, (job) => generate(job, request));
  }

  /** Validates and solves a test set once, for `gradeOne` and `grade`. */
  answerKey(tests: Source<Case>, options: TestOptions = {}): Promise<AnswerKey> {
    return this.#once(options, async (job) => {
      const plan = new Grading(await this.#gather(job, tests), {
        wide: options.wide,
        answerKey: true,
      });
      await exchangeAll(job, plan, []);
      if (!plan.key) throw new ProtocolError("it has no answer key; upgrade the worker");
      return plan.key;
    });
  }

  /** Scores one submission, in one small call. */
  gradeOne(
    key: AnswerKey,
    id: string | number | bigint,
    outputs: Outputs,
    options: ReportOptions = {},
  ): Promise<Report> {
    return this.#once(options, async (job) => {
      if (!(key instanceof AnswerKey)) {
        throw new TypeError("expected a key from answerKey() or AnswerKey.fromBytes()");
      }
      const { detail = false } = options;
      const maxBytes = await this.#maxItemBytes(job);
      const parts = cutSubmission({ id, outputs }, maxBytes);
      if ("error" in parts) return new Unscored(0, parts.id, key.digest, parts.error);
      if (parts.length > 1 || key.gradeOneRequest.length + parts[0].length > maxBytes) {
        return (await exchangeAll(job, new Grading(key, { detail }), [forGrade(parts)]))[0];
      }
      const request = Buffer.concat([
        key.gradeOneRequest,
        wrap(SUBMISSION_FIELD, parts[0]),
        GradeOneRequest.encode(GradeOneRequest.create({ detail })).finish(),
      ]);
      const { report } = decode(GradeOneResponse, await job.ask("GradeOne", request));
      if (!report) throw new ProtocolError("it has no report");
      return toReport(report, 0);
    });
  }

  /** Gives one report per submission, in order. They are drawn lazily, and may be endless. */
  grade(
    tests: Source<Case> | AnswerKey,
    submissions: Source<Submission>,
    options: GradeOptions = {},
  ): AsyncGenerator<Report, void> {
    return this.#stream(options, (job) => this.#grade(job, tests, submissions, options));
  }

  /** Gives one page of the steps of one case. */
  explain(testCase: Case, options: ExplainOptions = {}): Promise<Explanation> {
    return this.#once(options, async (job) => {
      const { strict, firstStep, pageSize, picture } = options;
      checkWhole(32, { firstStep, pageSize });
      const item = encodeCase(testCase, await this.#maxItemBytes(job));
      if ("error" in item) throw item.error;
      const page = pb.ExplainRequest.create({ strict, firstStep, pageSize, picture });
      const request = Buffer.concat([item.request, pb.ExplainRequest.encode(page).finish()]);
      return toExplanation(decode(pb.ExplainResponse, await job.ask("Explain", request)));
    });
  }

  /** Reports the worker's version, its problems and its limits. */
  describe(options: CallOptions = {}): Promise<Description> {
    return this.#once(options, describe);
  }

  /** Cancels the calls that are running, and closes the connection. */
  close(): void {
    this.#closed = true;
    for (const job of this.#jobs) job.stop(closed());
    this.#link.close();
  }

  async *#evaluate(job: Job, cases: Source<Case>, strict: boolean): AsyncGenerator<Result[]> {
    const feed = job.own(new Feed(cases));
    const maxBytes = await this.#maxItemBytes(job);
    feed.start((item) => encodeCase(item, maxBytes), WINDOW_ITEMS, job.bell);
    yield* exchange(job, feed, evaluation(strict));
  }

  async *#grade(
    job: Job,
    tests: Source<Case> | AnswerKey,
    submissions: Source<Submission>,
    { wide, detail }: GradeOptions,
  ): AsyncGenerator<Report[]> {
    const feed = job.own(new Feed(submissions));
    const set = tests instanceof AnswerKey ? tests : await this.#gather(job, tests);
    const plan = new Grading(set, { wide, detail });
    const maxBytes = await this.#maxItemBytes(job);
    const window = Math.min(Math.ceil(WINDOW_VERDICTS / plan.testCount), WINDOW_ITEMS);
    feed.start((item) => forGrade(cutSubmission(item, maxBytes)), window, job.bell);
    yield* exchange(job, feed, plan);
  }

  async #gather(job: Job, tests: Source<Case>): Promise<Encoded[]> {
    const feed = job.own(new Feed(tests));
    const maxBytes = await this.#maxItemBytes(job);
    feed.start((item) => encodeCase(item, maxBytes), WINDOW_ITEMS, job.bell);
    return gatherTests(job, feed, (await this.#knownLimits(job)).maxTests);
  }

  async #knownLimits(job: Job): Promise<pb.Limits> {
    return (this.#limits ??= (await describe(job)).limits);
  }

  async #maxItemBytes(job: Job): Promise<number> {
    return (await this.#knownLimits(job)).maxRequestBytes - FRAMING;
  }

  async #once<T>({ signal }: CallOptions, work: (job: Job) => Promise<T>): Promise<T> {
    const job = this.#begin(signal);
    try {
      return await work(job);
    } finally {
      job.stop();
    }
  }

  async *#stream<T>(
    { signal }: CallOptions,
    work: (job: Job) => AsyncIterable<T[]>,
  ): AsyncGenerator<T, void> {
    const job = this.#begin(signal);
    try {
      for await (const run of work(job)) {
        for (const item of run) {
          job.check();
          yield item;
        }
      }
    } finally {
      job.stop();
    }
  }

  #begin(signal: AbortSignal | undefined): Job {
    if (this.#closed) throw closed();
    signal?.throwIfAborted();
    const job = new Job(this.#link);
    const abort = (): void => {
      job.stop(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    this.#jobs.add(job);
    job.own({
      stop: () => {
        signal?.removeEventListener("abort", abort);
        this.#jobs.delete(job);
      },
    });
    return job;
  }
}

async function describe(job: Job): Promise<Description> {
  return toDescription(decode(pb.DescribeResponse, await job.ask("Describe", new Uint8Array())));
}

async function exchangeAll(job: Job, plan: Grading, items: Item[]): Promise<Report[]> {
  const feed = job.own(new Feed(items));
  feed.start((item) => item, WINDOW_ITEMS, job.bell);
  return (await collect(exchange(job, feed, plan))).flat();
}

async function collect<T>(source: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of source) all.push(item);
  return all;
}

function checkWhole(bits: number, options: Record<string, number | bigint | undefined>): void {
  for (const [name, value = 0] of Object.entries(options)) {
    const exact = typeof value === "bigint" || Number.isSafeInteger(value);
    if (!exact || value < 0 || value >= 2 ** bits) {
      throw new RangeError(
        `${name} is ${value}, expected an exact integer from 0 to 2^${bits} - 1`,
      );
    }
  }
}

function closed(): Error {
  return new SetupError("the client is closed");
}
