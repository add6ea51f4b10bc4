// Our output, as spirv-val, spirv-opt, glslang and Tint see it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { STAGE_SUFFIXES } from "../../src/base/stage.js";
import { programFrom } from "../optimize/random-program.js";
import { examples, fuzzCount, mutant, outputsOf, samples } from "../sturdiness/mutations.js";
import { Workspace } from "../support/command.js";
import { shaderModule } from "../support/dawn.js";
import { run } from "../support/interpreter.js";
import { irOf } from "../support/ir.js";
import { referencePath } from "../support/references.js";

const workspace = new Workspace();

function tool(name: string, args: string, input: string | Uint32Array, about: string) {
  const bytes =
    typeof input === "string"
      ? input
      : new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  const result = workspace.run(referencePath(`bin/${name}`), args.split(" "), bytes);
  assert.equal(result.status, 0, `${about}: ${result.stderr}${result.stdout}`);
  return new Uint32Array(new Uint8Array(result.bytes).buffer, 0, result.bytes.length >> 2);
}

test("optimized programs pass spirv-val, and what spirv-opt makes of them is read back", () => {
  const numbers = Array.from({ length: 16 }, (_, i) => ((i * 7) % 11) - 3);
  for (let seed = 1; seed <= 30; seed++) {
    const [source, options] = [
      programFrom(seed),
      { from: "glsl", stage: "compute", to: "spirv" } as const,
    ];
    tool(
      "spirv-val",
      "--target-env vulkan1.0 -",
      compile(source, { ...options, optimize: true }).code,
      `seed ${seed}`,
    );
    const theirs = tool("spirv-opt", "-O - -o -", compile(source, options).code, `seed ${seed}`);
    const expected = run(irOf(theirs, { from: "spirv" }), numbers);
    const { code } = compile(theirs, { from: "spirv", to: "glsl" });
    assert.deepEqual(run(irOf(code, options), numbers), expected, `seed ${seed}`);
  }
});

test("glslang takes the GLSL of every example", () => {
  for (const { input, options } of examples()) {
    const { code, reflection } = compile(input, { ...options, to: "glsl" });
    tool(
      "glslang",
      `-V --target-env vulkan1.2 --stdin -S ${STAGE_SUFFIXES[reflection.entryPoints[0].stage]}`,
      code,
      options.fileName,
    );
  }
});

for (const parser of ["glsl", "hlsl", "wgsl"]) {
  test(`mutated ${parser} that is accepted passes spirv-val and Tint`, async () => {
    const all = samples()[parser];
    let accepted = 0;
    for (let seed = 0; seed < fuzzCount(250); seed++) {
      const outputs = outputsOf(mutant(all, seed), seed % 4 === 0);
      if (!outputs) continue;
      accepted++;
      tool(
        "spirv-val",
        "--target-env vulkan1.4 --scalar-block-layout -",
        outputs.spirv,
        `seed ${seed}`,
      );
      if (outputs.wgsl)
        await shaderModule(outputs.wgsl).catch((error) =>
          assert.fail(`seed ${seed}: ${error.message}`),
        );
    }
    assert.ok(accepted > 0);
  });
}
