import assert from "node:assert/strict";
import { test } from "node:test";
import { Loader } from "../../src/plugin/loader.js";
import { Workspace } from "../support/command.js";

async function load(files, name: string) {
  const workspace = new Workspace(files);
  const { module, diagnostics } = await new Loader({ to: "spirv" }).load(
    { fileName: workspace.path(name), query: "" },
    async () => undefined,
  );
  assert.deepEqual(diagnostics, []);
  return { module, declarations: workspace.text(`${name}.d.ts`) };
}

test("each block has a type, under a name that TypeScript allows", async () => {
  const source = `#version 450
    struct light { vec2 at; bool constructor; };
    layout(binding = 0) uniform string { mat4 view; light lights[2]; } a;
    layout(binding = 1) buffer Reflection { light first; uint counts[]; } b;
    void main() {}`;
  const { declarations } = await load({ "a.comp": source }, "a.comp");
  const types = declarations.slice(declarations.indexOf("export type")).replace(/\s+/g, " ");
  assert.match(declarations, /const code: Uint32Array/);
  assert.match(
    types,
    /type Light = { at: readonly \[number, number\] \| Float32Array; constructor:/,
  );
  assert.match(types, /type String = { view: ArrayLike<number>; lights: ArrayLike<Light>; };/);
  assert.match(
    types,
    /type Reflection2 = { first: Light; counts: ArrayLike<number> \| Uint32Array;/,
  );
});

test("names in a module stay text", async () => {
  const name = '</script>"`${0}`*/';
  const literal = JSON.stringify(name);
  const assembly = `OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %block ${literal}
    OpMemberName %block 0 ${literal}
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %block = OpTypeStruct %float
    %pointer = OpTypePointer PushConstant %block
    %variable = OpVariable %pointer PushConstant
    %procedure = OpTypeFunction %void
    %main = OpFunction %void None %procedure
    %entry = OpLabel
    OpReturn
    OpFunctionEnd`;
  const { module, declarations } = await load({ "a.spvasm": assembly }, "a.spvasm");
  const { reflection } = await import(`data:text/javascript,${encodeURIComponent(module)}`);
  assert.equal(reflection.resources[0].type.members[0].name, name);
  assert.doesNotMatch(module, /<\/script/);
  assert.ok(
    declarations.replace(/type \w+ =/, "type T =").endsWith(`T = {\n  ${literal}: number;\n};\n`),
  );
});

test("declarations that a person wrote are left alone", async () => {
  const files = { "a.comp": "#version 450\nvoid main() {}", "a.comp.d.ts": "// Mine." };
  assert.equal((await load(files, "a.comp")).declarations, "// Mine.");
});
