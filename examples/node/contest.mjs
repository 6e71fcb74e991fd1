// Grades a live contest. Your sandbox posts each submission's outputs, as text, by test id:
//
//   node contest.mjs ../tests.jsonl
//   curl -d '{"t3": "4", "t4": {"failure": "time_limit"}}' 127.0.0.1:8080/s1

import { open } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import { Client } from "gridjudge";

const judge = new Client();
const key = await judge.answerKey((await open(process.argv[2])).readLines());

createServer(async (request, response) => {
  const reply = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  try {
    const report = await judge.gradeOne(key, request.url.slice(1), await json(request));
    reply(report.error ? 400 : 200, report);
  } catch (error) {
    reply(error instanceof SyntaxError ? 400 : 503, { error: error.message });
  }
}).listen(process.env.PORT ?? 8080, "127.0.0.1");
