import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { dependencyRule, phonyRules } from "../../src/cli/depfile.js";

/** Splits a rule as Make does. */
const namesIn = (rule: string) =>
  rule
    .match(/(?:\\[ #:]|[^\s:])+/g)
    .map((name) => name.replace(/\\([ #:])/g, "$1").replaceAll("$$", () => "$"));

test("any path stays one name", () => {
  const path = fc.string({ unit: fc.constantFrom(..."aé. #$:"), minLength: 1 });
  const property = fc.property(path, fc.uniqueArray(path), (target, sources) => {
    assert.deepEqual(namesIn(dependencyRule(target, sources)), [target, ...sources]);
  });
  fc.assert(property, { seed: 1 });
});

test("Windows paths keep their colon and backslashes", () => {
  assert.equal(dependencyRule("C:\\o.spv", ["D:/a\\ b"]), "C:\\o.spv: D:/a\\\\\\ b\n");
});

test("a line break cannot start a rule of its own", () => {
  assert.throws(() => dependencyRule("a", ["b\nall:"]), /line break/);
});

test("a name cannot become a command, an assignment or a special target", () => {
  assert.throws(() => dependencyRule("a", ["b;echo"]), /semicolon/);
  assert.equal(phonyRules(["CC=x", "%.h", ".IGNORE", "a b.h", "a b.h"]), "a\\ b.h:\n");
});
