// Runs a JavaScript solution: each case in a new context, so with new globals and prototypes.
//
// Arguments: the file, its name, and the folder that its own modules come from.
"use strict";

const { Console } = require("node:console");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const util = require("node:util");
const v8 = require("node:v8");
const vm = require("node:vm");

const [PRINTED, REQUESTS, REPLIES] = [1, 3, 4];
const SHOWN_FRAMES = 12;
const [file, name, beside] = process.argv.slice(2);
const theirRequire = createRequire(path.join(beside, name));

const NAMES = /(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const FUNCTION =
  /^\s*(?:(?:async\s+)?(?:function[\s*]+|class\s+)([^\s({]+)|(?:(?:const|let|var)\s+)?([^\s=(]+)\s*=\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|[^\s(]+)\s*=>))/;
const DECLARED =
  /(?:\b(?:const|let|var)\s+|^\s*|,\s*)(\[[^\]]*\]|\{[^}]*\}|[^\s=,;(]+)\s*(?:=(?![=>])|of\b|in\b)/g;
const PARAMETERS = /(\([^()]*\)|[^\s(]+)\s*=>|(?<!\b(?:if|for|while|switch)\s*)(\([^()]*\))\s*\{/g;
const CALLED = /([\p{ID_Continue}$]+)(?:\.apply|\.call)?\s*\(/gu;
const READS_OR_EXITS = /\breadFileSync\b|\bcreateInterface\b|\bprocess\.(?:stdin|exit)\b/;
const REQUIRE = /^\s*(?:const|let|var)\s+([^=]+)=\s*require\(\s*\)[\s;]*$/;
const DEFINES_SOLUTION = /\bfunction\s+solution\b|\bsolution\s*=(?!=)/;

/** Thrown in place of ending the process. */
class Exit extends Error {}

/** @type {(fd: number, text: string) => void} */
function write(fd, text) {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += fs.writeSync(fd, bytes, done);
}

/** @type {(word: string, cause?: string, text?: string) => string} */
function frame(word, cause = "-", text = "") {
  return `${word} ${cause.replace(/[^!-~]/g, "_") || "Error"} ${Buffer.byteLength(text)}\n${text}`;
}

/** @type {(length: number) => string | undefined} */
function read(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let done = 0; done < length;) {
    const count = fs.readSync(REQUESTS, bytes, done, length - done, null);
    if (count === 0) return undefined;
    done += count;
  }
  return bytes.toString();
}

/** @type {() => string | undefined} */
function readRequest() {
  let header = "";
  for (let next; (next = read(1)) !== "\n"; header += next) {
    if (next === undefined) return undefined;
  }
  return read(Number(header.split(" ")[2]));
}

/** What the solution prints. It is written without the event loop, which an endless loop blocks. */
const printed = {
  waiting: "",
  /** @type {(text: unknown) => boolean} */
  write(text) {
    printed.waiting += text;
    if (printed.waiting.length > 8192) printed.flush();
    return true;
  },
  flush() {
    write(PRINTED, printed.waiting);
    printed.waiting = "";
  },
};

/** @type {(source: string) => string} Makes a script of a module, and keeps its line numbers. */
function asScript(source) {
  return source
    .replace(/^#!/, "//")
    .replace(/^([ \t]*)export\s*(?=\{)[^}]*\}/gm, (text) => text.replace(/./g, ""))
    .replace(/^([ \t]*)export +(?:default +)?/gm, "$1")
    .replace(/^import +(?:\* +as +)?([^"';]+?) +from +(["'].*?["'])/gm, (_, names, from) => {
      return `const ${names.replace(/ as /g, ": ")} = require(${from})`;
    });
}

/** @type {(code: string) => boolean} */
function compiles(code) {
  try {
    vm.compileFunction(code);
    return true;
  } catch {
    return false;
  }
}

/** @type {(text: string) => string} */
function bare(text) {
  return text.replace(COMMENTS_AND_STRINGS, " ");
}

/**
 * Cuts a script into top-level statements. Node has no public parser, but a line end or a semicolon
 * is between statements if both sides compile, and the second does not continue an expression.
 * @type {(source: string) => string[]}
 */
function statements(source) {
  const found = [];
  let start = 0;
  for (const match of source.matchAll(new RegExp(`${COMMENTS_AND_STRINGS.source}|([;\n])`, "g"))) {
    if (!match[1]) continue;
    const end = match.index + 1;
    const [before, after] = [source.slice(start, end), source.slice(end)];
    if (!compiles(before)) continue;
    const code = bare(before).trim();
    const closed = /^$|;$|^(?:function|class)\b/.test(code);
    if ((closed || !/^\s*[([`+\-/]/.test(bare(after))) && compiles(after)) {
      found.push(before);
      start = end;
    }
  }
  return [...found, source.slice(start)];
}

/** @type {(code: string, pattern: RegExp) => string[]} The names in the groups of each match. */
function namesIn(code, pattern) {
  return [...code.matchAll(pattern)].flatMap(
    (match) => match.slice(1).join(" ").match(NAMES) ?? [],
  );
}

/**
 * Blanks the statements that run the solution, read input or exit, and those that need them.
 * @type {(source: string) => string}
 */
function withoutExamples(source) {
  const parts = statements(source).map((text) => {
    const code = bare(text);
    const match = FUNCTION.exec(code);
    return { text, code, defines: match?.[1] ?? match?.[2] };
  });
  const drivers = new Set(["solution"]);
  /** @type {(code: string) => boolean} */
  const drives = (code) =>
    READS_OR_EXITS.test(code) || namesIn(code, CALLED).some((n) => drivers.has(n));
  for (let known = 0; known < drivers.size;) {
    known = drivers.size;
    for (const { code, defines } of parts) if (defines && drives(code)) drivers.add(defines);
  }

  // Only what tries the solution out, or exports it, names it outside a function.
  const lost = new Set(["solution"]);
  const kept = parts.map(({ text, code, defines }) => {
    if (defines || DEFINES_SOLUTION.test(code)) return text;
    const declared = namesIn(code, DECLARED);
    const own = new Set([...declared, ...namesIn(code, PARAMETERS)]);
    const used = code.replace(/[{,]\s*[^\s:,{]+\s*:/g, " ").match(NAMES) ?? [];
    if (!drives(code) && !used.some((n) => lost.has(n) && !own.has(n))) return text;
    if (/^\s*(?:const|let|var)\b/.test(code)) for (const n of declared) lost.add(n);
    return blank(text);
  });
  return withoutUnusedModules(kept).join("");
}

/** @type {(parts: string[]) => string[]} They may be modules that only the author has. */
function withoutUnusedModules(parts) {
  const names = bare(parts.join("")).match(NAMES) ?? [];
  return parts.map((text) => {
    const declared = REQUIRE.exec(bare(text))?.[1].match(NAMES);
    const unused = declared?.every(
      (n) => n !== "solution" && names.filter((m) => m === n).length === 1,
    );
    return unused ? blank(text) : text;
  });
}

/** @type {(statement: string) => string} */
function blank(statement) {
  return ";" + statement.replace(/./g, "");
}

/** @type {(value: unknown, depth?: number) => string} */
function render(value, depth = 0) {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && Number.isInteger(value)) return String(BigInt(value));
  if (Array.isArray(value) || util.types.isTypedArray(value)) {
    if (depth > 2) return "...";
    const items = /** @type {ArrayLike<unknown>} */ (value);
    return `[${Array.from(items, (item) => render(item, depth + 1)).join(",")}]`;
  }
  return typeof value === "string" ? JSON.stringify(value) : util.inspect(value);
}

/** @type {(error: unknown) => string} */
function failure(error) {
  if (!util.types.isNativeError(error)) {
    return frame("raised", "throw", `Uncaught ${util.inspect(error).slice(0, 1000)}`);
  }
  if (error.message === "Array buffer allocation failed") return frame("memory");
  const message = `${error.name}: ${String(error.message).split("\nRequire stack:")[0]}`;
  const frames = String(error.stack)
    .split("\n")
    .filter(
      (line) =>
        /^\s+at /.test(line) && (line.includes(`(${name}:`) || line.includes(`at ${name}:`)),
    );
  const text = [message.slice(0, 1000), ...frames.slice(0, SHOWN_FRAMES)].join("\n");
  return frame("raised", error instanceof Exit ? "exit" : String(error.name), text);
}

/** @type {() => vm.Context} A context with the parts of Node that solutions use. */
function newContext() {
  // Where Node has this constant, it makes globals as fast as in a plain script.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY, {
    microtaskMode: "afterEvaluate",
  });
  const stdout = /** @type {NodeJS.WriteStream} */ ({ write: printed.write });
  const exit = () => {
    throw new Exit("The solution ended the program");
  };
  const module = { exports: {} };
  // The answer is what `solution` returns, so nothing may run later.
  const never = () => undefined;
  for (const loaded of Object.keys(require.cache)) delete require.cache[loaded];
  return Object.assign(context, {
    console: new Console({ stdout, ignoreErrors: false, colorMode: false }),
    process: Object.setPrototypeOf({ stdout, stderr: stdout, exit }, process),
    require: theirRequire,
    module,
    exports: module.exports,
    global: vm.runInContext("globalThis", context),
    __filename: name,
    __dirname: ".",
    setTimeout: never,
    setInterval: never,
    setImmediate: never,
    Buffer,
    performance,
    structuredClone: globalThis.structuredClone,
    TextDecoder,
    TextEncoder,
  });
}

/** @type {(script: vm.Script, request: string) => string} */
function answer(script, request) {
  const context = newContext();
  try {
    // The context's own parser makes arrays that have the context's prototypes.
    const values = vm.runInContext("JSON.parse", context)(request);
    const load = script.runInContext(context);
    const solution = load.call(context.exports);
    return frame("returned", "-", render(solution(...values)));
  } catch (error) {
    return failure(error);
  }
}

/** @type {(script: vm.Script) => void} */
function serve(script) {
  const request = readRequest();
  if (request === undefined) process.exit(0);
  const reply = answer(script, request);
  printed.flush();
  // One case's garbage must not count as the next one's memory.
  const { used_heap_size, external_memory, heap_size_limit } = v8.getHeapStatistics();
  if (used_heap_size + external_memory > heap_size_limit / 8) globalThis.gc?.();
  write(REPLIES, reply);
  // Node frees old contexts only between tasks.
  setImmediate(serve, script);
}

/** @type {() => vm.Script | string} The user's file, or why it cannot run. */
function build() {
  const source = asScript(fs.readFileSync(file, "utf8"));
  try {
    vm.compileFunction(source, [], { filename: name });
  } catch (error) {
    return String(/** @type {Error} */ (error).stack).split("\n    at ")[0];
  }
  if (!DEFINES_SOLUTION.test(bare(source))) return `${name} has no function named solution`;
  const found = `typeof solution === "function" ? solution : module.exports.solution ?? module.exports`;
  const wrapped = `(function () {\n${withoutExamples(source)}\n;return ${found}})`;
  return new vm.Script(wrapped, { filename: name, lineOffset: -1 });
}

const built = build();
if (typeof built === "string") {
  write(REPLIES, frame("unbuilt", "-", built));
} else {
  process.on("unhandledRejection", () => undefined);
  write(REPLIES, frame("ready"));
  serve(built);
}
