// Prints one result per line of a case file. docs/node.md says how to install the package.
//
// Usage: node evaluate.mjs CASES.jsonl

import { open } from "node:fs/promises";

import { Client } from "gridjudge";

const judge = new Client();
const file = await open(process.argv[2]);
for await (const result of judge.evaluate(file.readLines())) console.log(JSON.stringify(result));
judge.close();
