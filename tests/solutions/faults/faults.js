function pick(rows) {
  return rows[rows.length][0];
}

function forever(n) {
  return 1 + forever(n);
}

function solution(n, m, x, y, queries) {
  if (n === 7001) return pick(queries);
  if (n === 7013) return forever(n);
  while (n === 7027);
  while (n === 7039) queries.push(new Array(1 << 20).fill(0.5));
  while (n === 7057) console.log("x".repeat(100));
  return 1;
}
