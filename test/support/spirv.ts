// Every SPIR-V module that a test produces goes through `valid`.
import assert from "node:assert/strict";
import { formatDiagnostic, validate, type ValidateOptions } from "../../src/api/index.js";

/**
 * Gives the module back, or fails the test with the validator's messages. The default target
 * takes any version, and holds it to Vulkan's rules.
 */
export function valid(words: Uint32Array, options: ValidateOptions = {}): Uint32Array {
  const problems = validate(words, { target: "vulkan1.4", ...options });
  if (problems.length > 0) {
    assert.fail(`invalid SPIR-V:\n${problems.map((one) => formatDiagnostic(one)).join("\n")}`);
  }
  return words;
}
