// Tries every cell, which is right but too slow for a large grid.
function solution(n, m, x, y, queries) {
  const within = (value, size) => Math.max(0, Math.min(size - 1, value));
  let count = 0;
  for (let cell = 0; cell < n * m; cell++) {
    let [row, column] = [Math.floor(cell / m), cell % m];
    for (const [direction, distance] of queries) {
      const step = direction % 2 ? distance : -distance;
      if (direction < 2) column = within(column + step, m);
      else row = within(row + step, n);
    }
    if (row === x && column === y) count++;
  }
  return count;
}
