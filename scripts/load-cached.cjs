// Loads one of the CommonJS bundles with the bytecode that the build saved for it. Parsing a
// megabyte of JavaScript takes far longer than compiling a shader.
const { existsSync, readFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { runInThisContext, Script } = require("node:vm");

const OPENING = Buffer.from("(function (module, require, __filename, __dirname) {");
const CLOSING = Buffer.from("\n})");

/** V8 ignores `cachedData` that another version of it made, and parses the source. */
function runBundle(filename, requireOthers, cachedData) {
  // The bundles are ASCII. Read so, the text stays outside V8's heap, and sets off no collection.
  const source = Buffer.concat([OPENING, readFileSync(filename), CLOSING]).toString("latin1");
  const script = new Script(source, { filename, cachedData });
  const module = {};
  script.runInThisContext()(module, requireOthers, filename, dirname(filename));
  return { script, exports: module.exports };
}

/** Gives undefined if a bundler has moved the files, or if a test runner has its own globals. */
function loadCached(filename, requireOthers) {
  const cache = `${filename}.cache`;
  if (!existsSync(cache) || runInThisContext("Object") !== Object) return undefined;
  return runBundle(filename, requireOthers, readFileSync(cache)).exports;
}

module.exports = { loadCached, runBundle };
