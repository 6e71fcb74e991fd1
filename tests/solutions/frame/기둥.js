// 기둥과 보: implicit globals, a changed prototype, printing, and code that tries the solution out.
const input = require("fs").readFileSync("/dev/stdin").toString().split("\n")
const [n] = input[1].split(" ")
const { check } = require("./my-tools")
const 벽 = new Set()
const depth = (n) => n && 1 + depth(n - 1)
const steps = [-1, 1]
  .map((n) => n)

Array.prototype.calls = (Array.prototype.calls ?? 0) + 1

function 서있다([x, y, a]) {
  has = (...piece) => 벽.has(piece.join())
  if (a === 0) return y === 0 || has(x, y - 1, 0) || has(x, y, 1) || has(x - 1, y, 1)
  return has(x, y - 1, 0) || has(x + 1, y - 1, 0) || steps.every((dx) => has(x + dx, y, 1))
}

const solution = (n, build_frame) => {
  if (build_frame.calls !== 1 || typeof key !== "undefined" || !depth(200000)) return null
  const pieces = () => [...벽].map((text) => text.split(",").map(Number))
  while (build_frame.length) {
    key = build_frame.shift().slice(0, 3).join()
    if (!벽.delete(key)) 벽.add(key)
    if (!pieces().every(서있다) && !벽.delete(key)) 벽.add(key)
  }
  console.log("returned - 2\n[]")
  return pieces().sort((p, q) => p[0] - q[0] || p[1] - q[1] || p[2] - q[2])
}

function main() {
  console.log(solution(+n, []))
}

const example = solution(5, [
  [4, 0, 0, 1],
])
if (example.length) console.log(example.join())
else process.exit(1)
const answers = []; main(); check(solution, answers)
process.exit(0)
