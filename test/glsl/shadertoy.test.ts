import assert from "node:assert/strict";
import { test } from "node:test";
import { reflect } from "../../src/api/index.js";

const reflected = (declarations: string, colour: string) =>
  reflect(`${declarations}\nvoid mainImage(out vec4 c, vec2 p) { c = ${colour}; }`, {
    from: "glsl",
    dialect: "shadertoy",
  });

const CHANNELS: [name: string, bindings: string[], declarations: string, colour: string][] = [
  [
    "a channel that the shader declares keeps its binding",
    ["iChannel2 3"],
    "uniform samplerCube iChannel2;",
    "texture(iChannel2, p.xyx)",
  ],
  [
    "one declaration can have several channels",
    ["iChannel3 4", "iChannel1 2"],
    "uniform sampler2D iChannel3, iChannel1;",
    "texture(iChannel1, p) + texture(iChannel3, p)",
  ],
  [
    "a parameter can have a channel's name",
    ["iChannel1 2"],
    "vec4 f(sampler2D iChannel1) { return texture(iChannel1, vec2(0)); }",
    "f(iChannel1)",
  ],
];

for (const [name, bindings, declarations, colour] of CHANNELS) {
  test(name, () => {
    const { resources } = reflected(declarations, colour);
    assert.deepEqual(
      resources.map(({ name, binding }) => `${name} ${binding}`),
      ["Uniforms 0", ...bindings],
    );
  });
}

test("the colour is at location 0, whatever other outputs the shader has", () => {
  const [{ outputs }] = reflected("out vec4 other;", "vec4(1)").entryPoints;
  assert.equal(outputs.find(({ name }) => name === "fragColor").location, 0);
});
