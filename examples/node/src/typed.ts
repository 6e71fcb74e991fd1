// Solves one typed ball case, whose answer is too large for a `number`.

import type { BallInput } from "../generated/gridjudge/v1/BallInput.js";
import type { SolveResponse__Output } from "../generated/gridjudge/v1/SolveResponse.js";
import { withJudge } from "./connect.js";

const ball: BallInput = {
  n: 1_000_000_000,
  m: 1_000_000_000,
  x: 0,
  y: 0,
  directions: ["DIRECTION_UP", "DIRECTION_LEFT"],
  distances: [999_999_998, 999_999_998],
};

await withJudge(async (judge, metadata) => {
  const response = await new Promise<SolveResponse__Output | undefined>((resolve, reject) => {
    judge.solve({ testCase: { id: "ball", ball } }, metadata, (error, value) => {
      if (error) reject(error);
      else resolve(value);
    });
  });
  // A decimal string. For arithmetic, pass it to `BigInt`.
  const answer = response?.result?.answer?.ball;
  if (answer === undefined) throw new Error("the response has no ball answer");
  console.log(JSON.stringify({ id: response?.result?.id, answer }));
});
