// Asks the solution each case. It may be a script, a CommonJS module or an ES module.
/* eslint-env node, es2020 */
/* global globalThis */
"use strict";
const fs = require("fs");
const url = require("url");
const vm = require("vm");

const exit = process.exit.bind(process);
const ownRequire = require("module").createRequire(`${process.env.FOLDER}/`);
/** @type {{exports: any}} */
const loaded = { exports: {} };
/** @type {any} */
const shared = Object.assign(globalThis, { require: ownRequire, module: loaded, exports: loaded.exports });
process.exit = () => { throw new Error("the solution ends its process"); };

/**
 * Finds a module from the solution's own folder. One that is missing may serve only its tests.
 * @type {(statement: string, head: string, name: string) => string}
 */
const relocated = (statement, head, name) => {
  try {
    const path = ownRequire.resolve(name);
    return path.startsWith("/") ? head + JSON.stringify(url.pathToFileURL(path).href) : statement;
  } catch (error) {
    return statement.replace(/.+/g, "");
  }
};

shared.knightwalkFind = vm.runInThisContext;

/** @param {string} source */
async function load(source) {
  let script;
  try {
    script = new vm.Script(source, "solution.js");
  } catch (error) {
    // An ES module need not export its function, so this lets the driver look inside.
    const opening = "globalThis.knightwalkFind = (code) => eval(code); ";
    const imports = /^([ \t]*import\b[\w\s{},*$]*)["']([^"'\n]+)["']/gm;
    fs.writeFileSync("solution.mjs", opening + source.replace(imports, relocated));
    return import(url.pathToFileURL("solution.mjs").href);
  }
  return script.runInThisContext();
}

function answerAll() {
  /** @param {string} name */
  const named = (name) => shared.knightwalkFind(`typeof ${name} === "function" ? ${name} : undefined`);
  const Solution = named("Solution");
  const bare = named("knightProbability") || loaded.exports.knightProbability || loaded.exports;

  /** @type {(numbers: number[]) => unknown} */
  const answer = (numbers) => {
    const owner = Solution && (Solution.knightProbability ? Solution : new Solution());
    return owner && owner.knightProbability ? owner.knightProbability(...numbers) : bare(...numbers);
  };

  /** @param {unknown} found */
  const text = (found) => (typeof found === "number" || typeof found === "string" ? found : typeof found);

  for (const line of fs.readFileSync(5, "utf8").trim().split("\n")) {
    const found = answer(line.split(" ").map(Number));
    fs.writeSync(4, `${Array.isArray(found) && found.length === 3 ? found.map(text).join(" ") : text(found)}\n`);
  }
  exit(0);
}

// A demonstration may fail, while the function is sound.
load(fs.readFileSync("solution.js", "utf8")).catch((error) => console.error(String(error))).then(answerAll);
