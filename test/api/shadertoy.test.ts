import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, linkShadertoy, preprocess, validate } from "../../src/api/index.js";
import { Loader } from "../../src/plugin/loader.js";
import { Workspace } from "../support/command.js";

const image = (colour: string) => `void mainImage(out vec4 c, in vec2 p) { c = ${colour}; }`;

function errorOf(source: string, options = {}) {
  let diagnostics;
  assert.throws(
    () => linkShadertoy(source, options),
    (error) => Boolean((diagnostics = error.diagnostics)),
  );
  const [{ file, line, message, notes }] = diagnostics;
  assert.deepEqual(notes, []);
  return `${file}:${line}: ${message}`;
}

test("HW_PERFORMANCE is 1, unless the source or an option says otherwise", () => {
  const valueAfter = (lines: string, options = {}) =>
    preprocess(`${lines}\nHW_PERFORMANCE`, {
      from: "glsl",
      dialect: "shadertoy",
      ...options,
    }).trim();
  assert.equal(valueAfter(""), "1");
  assert.equal(valueAfter("#define HW_PERFORMANCE 0"), "0");
  assert.equal(valueAfter("#undef HW_PERFORMANCE\n#define HW_PERFORMANCE 2"), "2");
  assert.equal(valueAfter("", { defines: { HW_PERFORMANCE: 0 } }), "0");
  assert.equal(valueAfter("", { dialect: "webgl" }), "HW_PERFORMANCE");
  const chooses = `#if HW_PERFORMANCE == 0\n#error\n#endif\n${image("vec4(1)")}`;
  assert.ok(compile(chooses, { from: "glsl", to: "wgsl", dialect: "shadertoy" }).code);
});

const TABS = {
  image: image("texture(iChannel0, p) * iTime"),
  buffer: image("texelFetch(iChannel0, ivec2(p), 0)"),
  cubemap: "void mainCubemap(out vec4 c, in vec2 p, in vec3 o, in vec3 d) { c = d.xyzz; }",
  sound: "vec2 mainSound(in int samp, float time) { return vec2(sin(time)); }",
};

test("every pass is a whole program on every route, with the same offsets for its inputs", () => {
  const inputs = (program) => program.reflection.resources[0].type.members.slice(0, 10);
  for (const [pass, source] of Object.entries(TABS)) {
    for (const to of ["wgsl", "spirv", "glsl", "essl", "msl"]) {
      const program = linkShadertoy(source, { pass, to, optimize: to === "spirv" });
      assert.deepEqual(
        program.reflection.entryPoints.map(({ stage }) => stage),
        ["vertex", "fragment"],
      );
      assert.deepEqual(inputs(program), inputs(linkShadertoy(TABS.image, { to })));
      if (to === "spirv")
        for (const { code } of [program.vertex, program.fragment])
          assert.deepEqual(validate(code), []);
    }
  }
});

test("channels have the types that are given, at their usual bindings", () => {
  const { reflection } = linkShadertoy(
    `uniform samplerCube iChannel3; ${image("texture(iChannel1, p.xyx) + texture(iChannel3, p.xyx)")}`,
    { channels: ["cube", "3d", "2d"] },
  );
  assert.deepEqual(
    reflection.resources.flatMap(({ name, binding, type }) =>
      type.dimension ? `${name} ${binding} ${type.dimension}` : [],
    ),
    ["iChannel0 1 cube", "iChannel1 2 3d", "iChannel2 3 2d", "iChannel3 4 cube"],
  );
  assert.throws(() => linkShadertoy("", { channels: ["volume"] }), /option "channels" must be/);
});

test("the Common tab and the source each keep their own lines", () => {
  const common = "\ufeff// é\r\n#define GAIN 2.0\r\nfloat f() { return iTime; } // no line end";
  const program = linkShadertoy(`\n${image("vec4(GAIN * f())")}`, { common });
  assert.ok(
    ["common.glsl", "image.glsl"].every((name) =>
      program.fragment.sourceMap.sources.includes(name),
    ),
  );
  assert.match(errorOf(`\n${image("nope")}`, { common }), /^image.glsl:2: .*nope/);
  const named = { source: "\n\nfloat a = nope;", fileName: "shared.glsl" };
  assert.match(errorOf(TABS.image, { common: named }), /^shared.glsl:3: .*nope/);
});

test("a tab's macros and names cannot disturb the code that is supplied", () => {
  const source = `#version 300 es
    precision mediump float;
    #define color 1
    #define place
    vec4 fragColor; float time;
    #define mainImage(c, p) once(c, p); void mainImage(out vec4 o, vec2 u) { once(o, u); } void once(c, p)
    ${image("vec4(color)")}`;
  assert.match(linkShadertoy(source, { defines: { corner: "!" } }).fragment.code, /fn once/);
});

test("a tab that lacks its pass's function is told so", () => {
  assert.equal(
    errorOf(TABS.sound),
    "image.glsl:1: there is no 'void mainImage(out vec4, in vec2)'",
  );
  assert.equal(
    errorOf(TABS.image, { pass: "sound" }),
    "sound.glsl:1: there is no 'vec2 mainSound(int, float)'",
  );
  assert.match(
    errorOf("vec2 mainSound(float t) {\nreturn nope; }", { pass: "sound" }),
    /:2: .*nope/,
  );
});

test("the plugin compiles a tab to a program, and watches the Common tab", async () => {
  const workspace = new Workspace({
    "a.glsl": image("texture(iChannel0, RAY)"),
    "common.glsl": "#define RAY vec3(1)",
  });
  const load = (common: string) =>
    new Loader({ shadertoy: { pass: "buffer", channels: ["cube"], common } }).load(
      {
        fileName: workspace.path("a.glsl"),
        query: "",
      },
      async () => undefined,
    );
  const { module, reads } = await load("common.glsl");
  const { program, code } = await import(`data:text/javascript,${encodeURIComponent(module)}`);
  assert.match(program.vertex.code, /@vertex/);
  assert.match(code, /texture_cube/);
  assert.ok([...reads.files].includes(workspace.path("common.glsl")));
  assert.match(
    (await load("lost.glsl")).diagnostics[0].message,
    /cannot find the Common tab 'lost.glsl'/,
  );
});
