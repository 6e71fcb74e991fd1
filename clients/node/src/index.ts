export { Client } from "./client.js";
export type {
  CallOptions,
  CaseOptions,
  ExplainOptions,
  GenerateOptions,
  GradeOptions,
  ReportOptions,
  TestOptions,
} from "./client.js";
export type { Case, CaseObject, GeneratedCase } from "./cases.js";
export {
  CaseError,
  GridjudgeError,
  ProtocolError,
  RefusedError,
  SetupError,
  UnavailableError,
} from "./errors.js";
export type { ErrorCode } from "./errors.js";
export { AnswerKey } from "./key.js";
export { Failure } from "./outputs.js";
export type { GroupScore, Report } from "./reports.js";
export type { Answer, Description, Explanation, Problem, Result, Verdict } from "./results.js";
export type { ClientOptions } from "./settings.js";
export type { Outputs, Submission } from "./submissions.js";
