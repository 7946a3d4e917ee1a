// Asks the solution each case.
/* eslint-env node */
/* global globalThis */
"use strict";
const fs = require("fs");
const vm = require("vm");

const exit = process.exit.bind(process);
/** @type {{exports: any}} */
const loaded = { exports: {} };
Object.assign(globalThis, { require, module: loaded, exports: loaded.exports });
process.exit = () => { throw new Error("the solution ends its process"); };
try {
  vm.runInThisContext(fs.readFileSync("solution.js", "utf8"), "solution.js");
} catch (error) {
  // A demonstration may fail, while the function is sound.
  console.error(String(error));
}

/** @param {string} name */
const named = (name) => vm.runInThisContext(`typeof ${name} === "function" ? ${name} : undefined`);
const Solution = named("Solution");
const bare = named("knightProbability") || loaded.exports.knightProbability || loaded.exports;

/** @type {(numbers: number[]) => unknown} */
const answer = (numbers) => {
  const owner = Solution && (Solution.knightProbability ? Solution : new Solution());
  return owner && owner.knightProbability ? owner.knightProbability(...numbers) : bare(...numbers);
};

const numbers = fs.readFileSync(5, "utf8").trim().split(/\s+/).map(Number);
for (let at = 0; at + 4 <= numbers.length; at += 4) {
  const found = answer(numbers.slice(at, at + 4));
  fs.writeSync(4, `${typeof found === "number" || typeof found === "string" ? found : typeof found}\n`);
}
exit(0);
