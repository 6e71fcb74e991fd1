// A module that returns a BigInt, but a plain 0 on an early exit.
import assert from "node:assert";

export default function solution(n, m, x, y, queries) {
  const [low, high, last] = [[y, x], [y, x], [m - 1, n - 1]];
  for (const [direction, dx] of queries.reverse()) {
    const axis = direction >> 1;
    if (direction % 2) {
      low[axis] = Math.max(0, low[axis] - dx);
      if (high[axis] !== last[axis]) high[axis] -= dx;
    } else {
      if (low[axis]) low[axis] += dx;
      high[axis] = Math.min(last[axis], high[axis] + dx);
    }
    if (low[axis] > high[axis]) return 0;
  }
  return BigInt(high[0] - low[0] + 1) * BigInt(high[1] - low[1] + 1);
}

assert.equal(solution(2, 2, 0, 0, [[2, 1]]), -1);
