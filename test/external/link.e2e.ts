// The linker beside spirv-link, on the libraries that glslang makes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Workspace } from "../support/command.js";
import { referenceTool } from "../support/references.js";

const HEAD = "#version 460\nstruct Pair { int a, b; };\n";
const FILES = {
  "main.comp": `${HEAD}layout(binding = 0) buffer Data { int result; };
int area(Pair); void grow(inout Pair, const int);
void main() { Pair p = Pair(2, 3); grow(p, 4); result = area(p); }`,
  "area.comp": `${HEAD}int area(Pair p) { return p.a * p.b; }\nfloat spare(float x) { return sqrt(x); }`,
  "grow.comp": `${HEAD}void grow(inout Pair p, const int by) { p.a += by; p.b += by; }`,
  "wrong.comp": `${HEAD}void grow(inout Pair p, const float by) {}`,
};

function succeed({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

function built(flags: string[]) {
  const workspace = new Workspace(FILES);
  for (const name of ["area", "grow", "wrong", "main"]) {
    const args = ["--target-env", "vulkan1.2", "--no-link", ...flags, `${name}.comp`, "-o", name];
    // glslang makes no module that has both an entry point and an import.
    succeed(
      name === "main"
        ? workspace.spirant(["glslang", ...args])
        : workspace.run(referenceTool("glslang"), args),
    );
  }
  return workspace;
}

/** Its status, and what the module holds, without ids. */
function outcome(workspace: Workspace, { status }, output: string) {
  if (status !== 0) return status;
  succeed(workspace.run(referenceTool("spirv-val"), [output]));
  const text = succeed(workspace.run(referenceTool("spirv-dis"), [output]));
  return text
    .match(/OpCapability.*|LinkageAttributes.*|OpType\w+|OpFunctionEnd|OpFunctionCall|Version.*/g)
    .sort();
}

const plain = built([]);

for (const line of [
  "main area grow",
  "grow main area --target-env vulkan1.2 --verify-ids",
  "area grow --create-library",
  "main area --create-library --allow-partial-linkage",
  "main area",
  "main area wrong",
  "main area grow grow",
  "main area grow --target-env spv1.3",
  "main missing",
]) {
  test(`spirv-link ${line}`, () => {
    const args = line.split(" ");
    assert.deepEqual(
      outcome(plain, plain.spirant(["spirv-link", ...args, "-o", "ours"]), "ours"),
      outcome(plain, plain.run(referenceTool("spirv-link"), [...args, "-o", "theirs"]), "theirs"),
    );
  });
}

for (const flags of [[], ["-g"], ["-gVS"]]) {
  test(`the linked module is Vulkan's, and spirv-opt works out its result: ${flags}`, () => {
    const workspace = built(flags);
    succeed(workspace.spirant("link main area grow -o out.spv"));
    succeed(workspace.run(referenceTool("spirv-val"), ["--target-env", "vulkan1.2", "out.spv"]));
    succeed(workspace.run(referenceTool("spirv-opt"), ["-O", "out.spv", "-o", "folded.spv"]));
    assert.match(
      succeed(workspace.run(referenceTool("spirv-dis"), ["folded.spv"])),
      /OpStore \S+ %int_42/,
    );
  });
}
