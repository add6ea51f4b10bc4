// Depfiles, as Ninja, Make and CMake read them.
import assert from "node:assert/strict";
import { rmSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { COMMAND, Workspace } from "../support/command.js";

const SPIRANT = `"${process.execPath}" "${COMMAND}"`;
const HEADER = "my lib/the size.glsl";

const BUILDS = {
  Ninja: {
    files: {
      "build.ninja": `
rule shader
  command = ${SPIRANT} compile $in -o $out --depfile a.d
  depfile = a.d
  deps = gcc
build out$ put/a.spv: shader my$ shader.comp
`,
    },
    command: ["ninja"],
    output: "out put/a.spv",
  },
  Make: {
    files: {
      Makefile: `
a.spv: my\\ shader.comp
\t${SPIRANT} glslc "$<" -o $@ -MD
-include a.spv.d
`,
    },
    command: ["make"],
    output: "a.spv",
  },
  CMake: {
    files: {
      "CMakeLists.txt": `
cmake_minimum_required(VERSION 3.21)
project(shaders NONE)
add_custom_command(OUTPUT a.spv DEPFILE a.d DEPENDS "my shader.comp" VERBATIM
  COMMAND ${SPIRANT} glslang -V "\${CMAKE_SOURCE_DIR}/my shader.comp" -o a.spv --depfile a.d)
add_custom_target(shaders ALL DEPENDS a.spv)
`,
    },
    setup: ["cmake", "-G", "Ninja", "-B", "build"],
    command: ["cmake", "--build", "build", "--verbose"],
    output: "build/a.spv",
  },
};

for (const [name, { files, setup, command, output }] of Object.entries(BUILDS)) {
  test(`${name} builds again when an include changes or goes, and only then`, () => {
    const workspace = new Workspace({
      ...files,
      "my shader.comp": `#version 450\n#include "${HEADER}"\nlayout(local_size_x = N) in;\nvoid main() {}`,
      [HEADER]: "#define N 123",
    });
    function run([program, ...args]) {
      const { status, stdout, stderr } = workspace.run(program, args);
      assert.equal(status, 0, stdout + stderr);
      return stdout;
    }
    if (setup) run(setup);
    assert.match(run(command), /cli\.cjs/);
    assert.ok(workspace.words(output).includes(123));
    assert.doesNotMatch(run(command), /cli\.cjs/);

    workspace.write(HEADER, "#define N 456");
    const later = new Date(Date.now() + 2000); // File times may be coarse.
    utimesSync(workspace.path(HEADER), later, later);
    run(command);
    assert.ok(workspace.words(output).includes(456));

    rmSync(workspace.path(HEADER));
    workspace.write(
      "my shader.comp",
      "#version 450\nlayout(local_size_x = 789) in;\nvoid main() {}",
    );
    run(command);
    assert.ok(workspace.words(output).includes(789));
  });
}

test("an output that is a pipe is written to, not replaced", () => {
  const workspace = new Workspace({ "a.comp": "#version 450\nvoid main() {}" });
  const script = `mkfifo p.spv; ${SPIRANT} compile a.comp -o p.spv & cat p.spv > got; test -p p.spv`;
  assert.equal(workspace.run("timeout", ["20", "sh", "-c", script]).status, 0);
  assert.equal(workspace.words("got")[0], 0x07230203);
});
