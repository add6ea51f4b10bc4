// The stand-in for DXC. No package that the tests install has the original with -spirv.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, reflect } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";
import { valid } from "../support/spirv.js";

const PIXEL = `#ifndef GAIN
#define GAIN 2
#endif
float3 tint;
float2x3 turn;
Texture2D image : register(t1, space1);
SamplerState smooth : register(s1);
float4 Shade(float4 at : SV_Position) : SV_Target {
  clip(at.w);
  return GAIN * image.Sample(smooth, mul(turn, tint));
}`;

const FILES = {
  "pixel.hlsl": PIXEL,
  "vertex.hlsl":
    "float4 main(uint v : SV_VertexID, uint i : SV_InstanceID) : SV_Position { return v + i; }",
  "narrow.hlsl": "float3 main(float4 p : P) : SV_Target { return p; }",
  "bad.hlsl": '#include "lib/bad.h"',
  "lib/bad.h": "float main() : SV_Target {\n\treturn y;\n}",
};
const SHADE = "-T ps_6_0 -E Shade pixel.hlsl";

function dxc(line: string, files = {}) {
  const workspace = new Workspace({ ...FILES, ...files });
  const result = workspace.spirant(`dxc -spirv ${line}`);
  const made = workspace.list().filter((name) => !(name in FILES || name in files));
  return { ...result, workspace, made };
}

function moduleOf(line: string, files = {}) {
  const { status, stderr, workspace } = dxc(`${line} -Fo out.spv`, files);
  assert.equal(status, 0, stderr);
  return valid(workspace.words("out.spv"), { scalarBlockLayout: true });
}

const placesOf = (words) =>
  reflect(words, { from: "spirv" })
    .resources.map(({ name, binding, group }) => `${name} ${binding}@${group}`)
    .sort();

const DEFAULTS = { from: "hlsl", to: "spirv", target: "vulkan1.0", optimize: true };
const SHADED = { fileName: "pixel.hlsl", stage: "fragment", entryPoint: "Shade" };

for (const [flags, options] of Object.entries({
  "-O3 -nologo -Ges -Qembed_debug -all-resources-bound -Wall": {},
  "-Od": { optimize: false },
  "-O0 -Oconfig=--merge-blocks,-Os": { optimize: "size" },
  "-Zi -fspv-debug=tool": { debug: true },
  "-fspv-debug=vulkan-with-source -Zi": { debug: "source" },
  "-DGAIN": { defines: { GAIN: 1 } },
  "-D GAIN=7": { defines: { GAIN: 7 } },
  "/D GAIN=5 /Zpr /O0": { defines: { GAIN: 5 }, hlslRowMajor: true, optimize: false },
  "-fvk-use-dx-layout -fvk-use-dx-position-w": { hlslLayout: "directx", directxPositionW: true },
  "-fspv-target-env=vulkan1.1spirv1.4": { target: "vulkan1.1spv1.4" },
  "-fspv-extension=SPV_EXT_demote_to_helper_invocation": { discard: "demote" },
  "-denorm ftz -Gis": { executionModes: ["flush-denormals", "preserve-special-floats"] },
})) {
  test(`${flags} gives what the library does`, () => {
    const { code } = compile(PIXEL, { ...DEFAULTS, ...SHADED, ...options });
    assert.deepEqual(moduleOf(`${SHADE} ${flags}`), code);
  });
}

test("the flags for vertex shaders reach the library", () => {
  const flags = "-fvk-invert-y -fvk-support-nonzero-base-instance";
  const options = { ...DEFAULTS, stage: "vertex", invertY: true, directxInstanceId: true };
  assert.deepEqual(
    moduleOf(`-Tvs_6_0 vertex.hlsl ${flags}`),
    compile(FILES["vertex.hlsl"], options).code,
  );
});

for (const [flags, expected] of Object.entries({
  "-fvk-t-shift 10 1 -fvk-t-shift 20 0 -fvk-s-shift 30 all": [
    "$Globals 0@0",
    "image 11@1",
    "smooth 31@0",
  ],
  "-fvk-bind-globals 4 5 -fvk-auto-shift-bindings -fvk-s-shift 1 0": [
    "$Globals 4@5",
    "image 1@1",
    "smooth 2@0",
  ],
  "-fvk-bind-globals 4 5 -fvk-bind-register t1 1 6 7 -vkbr s1 0 8 9": [
    "$Globals 4@5",
    "image 6@7",
    "smooth 8@9",
  ],
})) {
  test(`${flags} places the resources`, () => {
    assert.deepEqual(placesOf(moduleOf(`${SHADE} ${flags}`)), expected);
  });
}

test("a profile sets the macros, and -HV the edition", () => {
  const files = {
    "a.hlsl": "__SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR __HLSL_VERSION",
  };
  for (const [flags, expected] of Object.entries({
    "-T hs_6_4": "3 6 4 2021",
    "-T as_6_7 -HV 2018": "14 6 7 2018",
    "-T lib_6_3": "6 6 3 2021",
    "-T gs_5_0": "2 6 0 2021",
  })) {
    assert.equal(dxc(`${flags} -P a.hlsl`, files).workspace.text("a.i").trim(), expected);
  }
});

test("a library has every marked entry point and its exports, whatever -E and the file's name say", () => {
  const files = {
    "rays.rgen.hlsl": `struct P { float x; };
[shader("miss")] void Miss(inout P p) { p.x = 1; }
[shader("raygeneration")] void main() {}
export float twice(float x) { return 2 * x; }`,
  };
  const line = "-T lib_6_x -E Miss -fspv-target-env=vulkan1.2 rays.rgen.hlsl";
  const names = (text) => text.match(/(?<=(OpEntryPoint \w+ \S+|LinkageAttributes) ")\w+/g);
  assert.deepEqual(names(dxc(line, files).stdout), ["Miss", "main", "twice"]);
  assert.deepEqual(names(dxc(`${line} -export-shaders-only`, files).stdout), ["Miss", "main"]);
});

test("-fspv-entrypoint-name renames the entry point", () => {
  const words = moduleOf(`${SHADE} -fspv-entrypoint-name=a_much_longer_name`);
  assert.equal(reflect(words, { from: "spirv" }).entryPoints[0].name, "a_much_longer_name");
});

test("the listing is printed only if nothing else is asked for", () => {
  const { workspace, stdout, made } = dxc(`${SHADE} -Foa.spv /Fc a.txt -Fh a.h`);
  assert.deepEqual([stdout, made], ["", ["a.h", "a.spv", "a.txt"]]);
  const listing = disassemble(workspace.words("a.spv"));
  assert.equal(workspace.text("a.txt"), listing);
  assert.equal(dxc(SHADE).stdout, listing);
});

test("a header holds the module's bytes, and nothing of the source that C would read", () => {
  const { workspace } = dxc(`${SHADE} -Zi -Fo a.spv -Fh a.h`);
  const [skipped, code] = workspace.text("a.h").split(/^#endif\r\n\r\n/m);
  assert.match(skipped, /^#if 0\r\n(\/\/ .*\r\n)+$/);
  assert.match(skipped, /#define GAIN/);
  assert.match(
    code,
    /^const unsigned char g_Shade\[\] = \{\r\n {2}0x03, 0x02, 0x23, 0x07,[^]*0x00\r\n\};\r\n$/,
  );
  assert.deepEqual(
    Uint8Array.from(code.match(/0x\w\w/g), Number),
    new Uint8Array(workspace.words("a.spv").buffer),
  );
  assert.match(dxc(`${SHADE} -Fh a.h -Vn code`).workspace.text("a.h"), /char code\[\]/);
});

const INCLUDING = {
  "src/a.hlsl": "#include <outer.h>\nvoid main() {}",
  "inc/outer.h": '#include "beside.h"',
  "src/beside.h": "",
};
const RULE = "src/a.hlsl inc/outer.h src/beside.h\n";

test("dependencies are printed or written, and an include is found beside any file that led to it", () => {
  const line = "-T ps_6_0 -Iinc src/a.hlsl";
  const printed = dxc(`${line} -M -Fo a.spv`, INCLUDING);
  assert.deepEqual([printed.stdout, printed.made], [`a.spv: ${RULE}`, []]);
  assert.deepEqual(dxc(`${line} -MD`, INCLUDING).made, ["src/a.d"]);
  const { workspace, made } = dxc(`${line} -MD -MF deps -Fo a.spv`, INCLUDING);
  assert.deepEqual(made, ["a.spv", "deps"]);
  assert.equal(workspace.text("deps"), `a.spv: ${RULE}inc/outer.h:\nsrc/beside.h:\n`);
});

test("-P writes beside the input, to -Fi, or to the name that follows it", () => {
  assert.deepEqual(dxc("-P pixel.hlsl").made, ["pixel.i"]);
  assert.deepEqual(dxc("-P pixel.hlsl -Fi out.txt").made, ["out.txt"]);
  assert.deepEqual(dxc("pixel.hlsl -P out.txt").made, ["out.txt"]);
  assert.match(dxc("-P out.txt pixel.hlsl -DGAIN=9").workspace.text("out.txt"), /return 9 \*/);
});

test("a response file may have quotes, comments, CRLF, a byte order mark and another's name", () => {
  const files = {
    "first.rsp": '\uFEFF# The stage\r\n-T ps_6_0 -D"GAIN=(3 + 4)"\r\n@second.rsp',
    "second.rsp": Buffer.from("\uFEFF-E Shade 'my shader.hlsl'", "utf16le"),
    "my shader.hlsl": PIXEL,
  };
  assert.deepEqual(moduleOf("@first.rsp", files), moduleOf(`${SHADE} -DGAIN=7`));
});

test("a path that starts like a flag is a path if it exists, and an empty argument is nothing", () => {
  const workspace = new Workspace(FILES);
  const args = [
    "dxc",
    "-spirv",
    "/Tvs_6_0",
    "",
    workspace.path("vertex.hlsl"),
    "/Fo",
    workspace.path("a.spv"),
  ];
  assert.equal(workspace.spirant(args).status, 0);
  valid(workspace.words("a.spv"));
});

test("an error has DXC's form and status, and leaves no output", () => {
  const { status, stderr, made } = dxc("-T ps_6_0 bad.hlsl -Fo a.spv -MD");
  assert.match(
    stderr,
    /^In file included from bad.hlsl:1:\nlib\/bad.h:2:9: error: .*\n\treturn y;\n\t {7}\^\n/,
  );
  assert.deepEqual([status, made], [5, []]);
  const filed = dxc("-T ps_6_0 lib/bad.h -fdiagnostics-format=msvc -Fe log");
  assert.match(filed.workspace.text("log"), /^lib\/bad.h\(2,9\) : {2}error: /);
  assert.equal(filed.stderr, "");
});

for (const [flags, status, pattern] of [
  ["-Wall", 0, /^narrow.hlsl:1:\d+: warning: .* \[-Wconversion\]\n/],
  ["-WX", 5, /error: .* \[-Werror,-Wconversion\]\n/],
  ["/WX -Wno-error=conversion", 0, /warning/],
  ["-Werror=conversion", 5, /error/],
  ["-WX -Wno-conversion", 0, /^$/],
  ["-WX -no-warnings", 0, /^$/],
]) {
  test(`${flags} grades a warning`, () => {
    const result = dxc(`-T ps_6_0 narrow.hlsl -Fo a.spv ${flags}`);
    assert.match(result.stderr, pattern);
    assert.deepEqual([result.status, result.made.length], [status, status ? 0 : 1]);
  });
}

test("-WX does not fail on a warning that DXC lacks", () => {
  const files = { "a.hlsl": "uint main() : SV_Target { return 0x100000001ul; }" };
  const { status, stderr } = dxc("-T ps_6_0 a.hlsl -WX", files);
  assert.match(stderr, /warning: .*\[-Wliteral-truncated\]/);
  assert.equal(status, 0);
});

for (const [line, status, pattern] of [
  ["pixel.hlsl", 1, /^dxc failed : Target profile/],
  ["-T ps_6_0", 1, /input file/],
  ["-T ps_6_0 missing.hlsl", 1, /cannot read 'missing.hlsl'/],
  ["-T ms_6_0 pixel.hlsl", 1, /invalid profile ms_6_0/],
  ["-T ps_6_0 pixel.hlsl", 5, /error: .*'main'/],
  [`${SHADE} vertex.hlsl`, 1, /one input/],
  [`${SHADE} -Zpr -Zpc`, 1, /together/],
  [`${SHADE} -enable-16bit-types`, 1, /6\.2/],
  [`${SHADE} -HV 202x`, 1, /202x/],
  [`${SHADE} -fvk-t-shift -1 0`, 1, /'-1' is not a whole number/],
  [`${SHADE} -fvk-t-shift 1`, 1, /-fvk-t-shift: a value must follow/],
  [`${SHADE} -auto-binding-space 1`, 1, /-auto-binding-space/],
  [`${SHADE} -Oconfig=--upgrade-memory-model`, 1, /--upgrade-memory-model/],
  [`${SHADE} -Fh a.h -Vn a;b`, 1, /not a C name/],
  [`${SHADE} -Fo pixel.hlsl`, 1, /would overwrite an input/],
  [`${SHADE} @self.rsp`, 1, /names itself/],
  [`${SHADE} -vkbr t1 1 0 0 -fvk-bind-globals 1 1`, 5, /missing .* register\(s1, space0\)/],
  [`${SHADE} -fvk-auto-shift-bindings -fvk-b-shift 1 0`, 5, /'\$Globals' needs a register/],
  [`${SHADE} -Gis -fspv-extension=SPV_KHR_multiview`, 5, /'SPV_KHR_float_controls' is required/],
  [`${SHADE} -Gis -fspv-extension=KHR -fspv-max-id 5`, 5, /^error: the module needs more ids/],
  [`${SHADE} -fspv-reflect`, 0, /^dxc warning : -fspv-reflect/],
  [`${SHADE} -fspv-preserve-bindings`, 0, /^dxc warning : -fspv-preserve-bindings/],
]) {
  test(`dxc ${line} says what it cannot do`, () => {
    const result = dxc(line, { "self.rsp": "@./self.rsp" });
    assert.match(result.stderr, pattern);
    assert.deepEqual([result.status, result.made], [status, []]);
  });
}

test("DXIL is refused", () => {
  assert.match(new Workspace(FILES).spirant(`dxc ${SHADE}`).stderr, /pass -spirv/);
});
