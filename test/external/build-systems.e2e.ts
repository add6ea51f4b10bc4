// Depfiles, as Ninja, Make and CMake read them.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { COMMAND, Workspace } from "../support/command.js";
import { referencePath, referenceTool } from "../support/references.js";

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

const VULKAN_PROJECT = {
  "CMakeLists.txt": `
cmake_minimum_required(VERSION 3.24)
project(shaders C)
find_package(Vulkan REQUIRED COMPONENTS glslc glslangValidator)
find_program(DXC dxc REQUIRED)

foreach(extension GL_KHR_shader_subgroup_basic GL_EXT_unheard_of)
  file(WRITE \${CMAKE_BINARY_DIR}/probe.comp "#version 460\\n#extension \${extension} : require\\nvoid main() {}")
  execute_process(COMMAND \${Vulkan_GLSLC_EXECUTABLE} -o - -fshader-stage=compute --target-env=vulkan1.3
    \${CMAKE_BINARY_DIR}/probe.comp OUTPUT_QUIET ERROR_VARIABLE complaint)
  if(NOT complaint MATCHES "extension not supported: \${extension}")
    list(APPEND features -DHAS_\${extension})
  endif()
endforeach()

add_custom_command(OUTPUT a.inc DEPFILE a.d VERBATIM
  COMMAND Vulkan::glslc -O \${features} -mfmt=c -MD -MF a.d -o a.inc \${CMAKE_SOURCE_DIR}/a.comp)
add_custom_command(OUTPUT b.h DEPFILE b.d VERBATIM
  COMMAND Vulkan::glslangValidator -V \${features} --quiet --vn b --depfile b.d -o b.h \${CMAKE_SOURCE_DIR}/a.comp)
add_custom_command(OUTPUT c.h DEPFILE c.d VERBATIM
  COMMAND \${DXC} -spirv -T cs_6_0 -Zi -WX -Vn c -Fh c.h -MD -MF c.d \${CMAKE_SOURCE_DIR}/c.hlsl)
add_executable(dump dump.c a.inc b.h c.h)
target_include_directories(dump PRIVATE \${CMAKE_BINARY_DIR})
`,
  "size.h": "#define SIZE 3\n",
  "a.comp": `#version 460
#include "size.h"
#if !defined HAS_GL_KHR_shader_subgroup_basic || defined HAS_GL_EXT_unheard_of
#error a probe went wrong
#endif
layout(local_size_x = SIZE) in;
void main() {}`,
  "c.hlsl":
    '#if 1\n#include "size.h"\n#endif\n[numthreads(SIZE, 1, 1)] void main() {} // Ends in /*',
  "dump.c": `#include <stdint.h>
#include <stdio.h>
#include "b.h"
#include "c.h"
const uint32_t a[] =
#include "a.inc"
;
#define DUMP(name) fwrite(name, sizeof name, 1, fopen(#name ".spv", "wb"))
int main(void) { DUMP(a); DUMP(b); DUMP(c); }`,
};

test("a CMake project takes links to Spirant for the Vulkan SDK's programs", () => {
  const workspace = new Workspace(VULKAN_PROJECT);
  mkdirSync(workspace.path("bin"));
  for (const name of ["glslc", "glslangValidator", "dxc"])
    symlinkSync(COMMAND, workspace.path(`bin/${name}`));
  function run(program: string, ...args: string[]) {
    const { status, stdout, stderr } = workspace.run(program, args);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }
  function builtSizes() {
    run("cmake", "--build", "build");
    run("build/dump");
    return ["a", "b", "c"].map(
      (name) => /LocalSize (\d+)/.exec(run(referenceTool("spirv-dis"), `${name}.spv`))[1],
    );
  }
  const settings = {
    Vulkan_GLSLC_EXECUTABLE: workspace.path("bin/glslc"),
    CMAKE_PROGRAM_PATH: workspace.path("bin"),
    // Nothing here calls Vulkan, but the package is not found without these.
    Vulkan_INCLUDE_DIR: workspace.folder,
    Vulkan_LIBRARY: referencePath("lib/libvulkan.so.1"),
  };
  run(
    "cmake",
    "-G",
    "Ninja",
    "-B",
    "build",
    ...Object.entries(settings).map((pair) => `-D${pair.join("=")}`),
  );
  assert.deepEqual(builtSizes(), ["3", "3", "3"]);
  assert.match(run("cmake", "--build", "build"), /no work to do/);

  workspace.write("size.h", "#define SIZE 5\n");
  const later = new Date(Date.now() + 2000);
  utimesSync(workspace.path("size.h"), later, later);
  assert.deepEqual(builtSizes(), ["5", "5", "5"]);
});

test("an output that is a pipe is written to, not replaced", () => {
  const workspace = new Workspace({ "a.comp": "#version 450\nvoid main() {}" });
  const script = `mkfifo p.spv; ${SPIRANT} compile a.comp -o p.spv & cat p.spv > got; test -p p.spv`;
  assert.equal(workspace.run("timeout", ["20", "sh", "-c", script]).status, 0);
  assert.equal(workspace.words("got")[0], 0x07230203);
});
