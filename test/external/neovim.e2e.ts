// The installed package's server under a real client, set up as the manual says.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ROOT, Workspace } from "../support/command.js";
import { neovim } from "../support/references.js";

const PROJECT = {
  includeDirs: ["lib"],
  overrides: [
    {
      files: "post/*.hlsl",
      stage: "compute",
      entryPoint: "blur",
      defines: { SIZE: 8 },
      to: ["spirv", "essl"],
    },
  ],
};

const workspace = new Workspace({
  "package.json": "{}",
  "spirant.json": JSON.stringify(PROJECT),
  "init.lua": /```lua\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/editors.md"), "utf8"))[1],
  "lib/light.glsl": `layout(binding = 0) uniform Light { vec3 at[COUNT]; float range; } light;
float fade(float reach, float power) { return pow(reach, power); }
`,
  "lit.frag": `#version 450
#define COUNT 2
#include <light.glsl>
layout(location = 0) out vec4 color;
#if COUNT > 2
float unused;
#endif
void main() {
  /* é😀 */ colour = vec4(fade(light.range, 2.0));
}
`,
  "lit.vert":
    "\uFEFF#version 450\r\n#define COUNT 2\r\n#include <light.glsl>\r\nvoid main() { gl_Position.x = fade(1.0, 1.0); }\r\n",
  "post/blur.hlsl":
    "RWStructuredBuffer<uint> sums;\n[numthreads(SIZE, 1, 1)]\nvoid blur() { sums[0] = 1; }\n",
  "sky.wgsl": "fn f() { let a = 1 +; }\nfn g() -> u32 { return 1.5; }\n",
});

function succeed(program: string, args: string[], env = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: workspace.folder,
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

const tarball = succeed("npm", ["pack", "--ignore-scripts", "--silent", ROOT]).split("\n").at(-1);
succeed("npm", ["install", "--no-audit", "--no-fund", "--offline", `./${tarball}`]);
succeed(
  neovim(),
  [
    "--headless",
    "-n",
    "-i",
    "NONE",
    "-u",
    "init.lua",
    "-c",
    `luafile ${join(ROOT, "test/external/neovim.lua")}`,
  ],
  {
    PATH: workspace.path("node_modules/.bin") + delimiter + process.env.PATH,
    XDG_CONFIG_HOME: workspace.path(".config"),
    XDG_STATE_HOME: workspace.path(".state"),
  },
);
const seen = JSON.parse(workspace.text("seen.json"));

test("Neovim comes to the end of its script", () => assert.equal(seen.failure, undefined));

test("a slip is marked, and its quick fix mends it", () => {
  assert.deepEqual(seen.slip, ["colour: undeclared identifier 'colour'; did you mean 'color'?"]);
  assert.equal(seen.mended, "  /* é😀 */ color = vec4(fade(light.range, 2.0));");
});

test("hover, completion and signature help answer", () => {
  assert.equal(seen.hover, "```glsl\nfloat range\n```\n\noffset 32, size 4 bytes");
  assert.deepEqual(seen.completion, ["at", "range"]);
  assert.equal(seen.signature.signatures[0].label, "float fade(float reach, float power)");
  assert.equal(seen.signature.activeParameter, 1);
});

test("names are coloured and listed, and an inactive line is dimmed", () => {
  assert.deepEqual(seen.tokens, ["function", "property", "comment"]);
  assert.deepEqual(seen.symbols, ["COUNT", "color", "main"]);
});

test("definition, references and rename cross includes, into a file that is not open", () => {
  assert.match(seen.definition, /^float fade\(/);
  assert.equal(seen.references, 3);
  for (const name of ["lib/light.glsl", "lit.frag", "lit.vert"])
    assert.match(workspace.text(name), /[ (]falloff\(/, name);
});

test("a header is checked in its shader, which sees its unsaved text", () => {
  assert.deepEqual(seen.header, ["missing: undeclared identifier 'missing'"]);
  assert.deepEqual(seen.includer, ["light.glsl: in light.glsl: undeclared identifier 'missing'"]);
});

test("the project file gives the stage, the macros and the targets", () => {
  assert.match(seen.target[0], /WebGL 2 has no compute stage/);
  assert.match(seen.output, /@fragment/);
});

test("WGSL is checked past a syntax error", () => {
  assert.match(seen.wgsl.join("\n"), /expected an expression[^]*must be u32/);
});
