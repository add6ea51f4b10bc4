import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, type CompileOptions, type Input, ShaderError } from "../../src/api/index.js";

/** The diagnostics of work that must fail. */
export function errorsOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof ShaderError)
      return error.diagnostics.filter(({ severity }) => severity === "error");
    throw error;
  }
  return assert.fail("the shader was accepted");
}

export const firstError = (input: Input, options: CompileOptions) =>
  errorsOf(() => compile(input, options))[0];

/** A test for each source, whose first error must match and be on the line that ends in `//!`. */
export function testRefusals(
  options: CompileOptions,
  cases: [source: string, message: RegExp, more?: Partial<CompileOptions>][],
) {
  for (const [source, message, more] of cases) {
    test(`refuses: ${message.source}`, () => {
      const error = firstError(source, { ...options, ...more });
      assert.match(error.message, message);
      assert.equal(error.line, source.split("\n").findIndex((line) => line.endsWith("//!")) + 1);
    });
  }
}
