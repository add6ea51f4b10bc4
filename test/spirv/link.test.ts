import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  assemble,
  compile,
  disassemble,
  linkModules,
  reflect,
  ShaderError,
} from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

const glsl = (source: string, options = {}) =>
  compile(`#version 460\n${source}`, {
    from: "glsl",
    to: "spirv",
    stage: "compute",
    target: "vulkan1.2",
    library: true,
    ...options,
  }).code;

const textOf = (words) => disassemble(words, { indent: false, header: false });
const count = (words, pattern: RegExp) => textOf(words).match(pattern)?.length ?? 0;

const DATA = "layout(binding = 0) buffer Data { int result; };";

/** What the module stores, once the optimizer has worked it out. */
function resultOf(words: Uint32Array) {
  const { code } = compile(valid(words), { from: "spirv", to: "glsl", optimize: true });
  return Number(/result = (-?\d+);/.exec(code)[1]);
}

function failure(modules, options = {}) {
  try {
    linkModules(modules, { fileNames: ["a", "b", "c"], ...options });
  } catch (error) {
    assert.ok(error instanceof ShaderError, error.stack);
    const all = error.diagnostics.flatMap((each) => [each, ...each.notes]);
    return all.map(({ file, code, message }) => `${file} ${code}: ${message}`).join("\n");
  }
  assert.fail("they were linked");
}

const MAIN = glsl(`${DATA} int f(int); void main() { result = f(3); }`);
const TWICE = glsl("int f(int x) { return 2 * x; }");

test("an import becomes its export, in either order, and the linkage goes", () => {
  for (const linked of [linkModules([MAIN, TWICE]), linkModules([TWICE, MAIN])]) {
    assert.equal(resultOf(linked), 6);
    assert.doesNotMatch(textOf(linked), /Linkage/);
  }
});

test("the inputs are left as they were", () => {
  const copies = [MAIN.slice(), TWICE.slice()];
  linkModules(copies);
  assert.deepEqual(copies, [MAIN, TWICE]);
});

test("a chain of calls computes the same however its modules are ordered and grouped", () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), fc.nat(9), fc.nat()), {
    minLength: 1,
    maxLength: 5,
  });
  const debugLevels = fc.constantFrom(false, true, "source");
  const property = fc.property(steps, fc.nat(), debugLevels, (chain, split, debug) => {
    const head = "struct S { int v; vec2 spare[2]; };";
    const parts = chain.map(([times, plus, rank], i) => {
      const rest = i + 1 < chain.length ? `f${i + 1}(s);` : "";
      const source = `${head} void f${i + 1}(inout S);\nvoid f${i}(inout S s) { s.v = s.v * ${times} + ${plus}; ${rest} }`;
      return { rank, code: glsl(source, { debug }) };
    });
    const main = `${head} ${DATA} void f0(inout S);\nvoid main() { S s; s.v = 1; f0(s); result = s.v; }`;
    parts.push({ rank: split, code: glsl(main, { debug }) });
    const modules = parts.sort((a, b) => a.rank - b.rank).map(({ code }) => code);
    const first = modules.splice(0, 1 + (split % modules.length));
    const partial = valid(linkModules(first, { library: true, allowUnresolved: true }), {
      target: "spv1.5",
    });
    const expected = chain.reduce((value, [times, plus]) => value * times + plus, 1);
    assert.equal(resultOf(linkModules([...modules, partial])), expected);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("GLSL can call HLSL", () => {
  const library = compile("export int f(int x) { return x << 4; }", {
    from: "hlsl",
    to: "spirv",
    target: "vulkan1.2",
    library: true,
  });
  assert.equal(resultOf(linkModules([MAIN, library.code])), 48);
});

test("a type chooses among overloads", () => {
  const main = glsl(`${DATA} int f(float); void main() { result = f(1.0); }`);
  assert.equal(resultOf(linkModules([main, TWICE, glsl("int f(float x) { return 9; }")])), 9);
});

for (const target of ["vulkan1.0", "vulkan1.2"]) {
  test(`modules share built-ins and resources, which the entry point lists (${target})`, () => {
    const shared = `${DATA} layout(push_constant) uniform P { int p; };`;
    const use = "result += p + int(gl_GlobalInvocationID.x);";
    const linked = linkModules([
      glsl(`${shared} void f(); void main() { ${use} f(); }`, { target }),
      glsl(`${shared} shared uint own; void f() { ${use} own = gl_LocalInvocationIndex; }`, {
        target,
      }),
    ]);
    assert.equal(
      count(valid(linked), /BuiltIn GlobalInvocationId|Binding|OpVariable \S+ PushConstant/g),
      3,
    );
  });
}

test("stages that become one module keep their names", () => {
  const stages = ["vertex", "fragment"].map((stage) =>
    glsl(
      `layout(binding = 0) uniform ${stage}Block { float ${stage}X; };
layout(location = 0) out float o; void main() { o = ${stage}X; }`,
      { stage },
    ),
  );
  const { resources } = reflect(valid(linkModules(stages)), { from: "spirv" });
  assert.deepEqual(
    resources.map(({ name, stages }) => `${name} ${stages}`),
    ["vertexBlock vertex", "fragmentBlock fragment"],
  );
});

test("a pointer type that leads back to itself matches its twin", () => {
  const head = `#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; int v; };`;
  const main = glsl(
    `${head} layout(push_constant) uniform P { Node n; }; int f(Node); void main() { n.v = f(n); }`,
  );
  const library = glsl(`${head} int f(Node n) { return n.next.v; }`);
  for (const modules of [
    [main, library],
    [glsl("void g() {}"), library, main],
  ])
    assert.equal(count(valid(linkModules(modules)), /OpTypeForwardPointer/g), 1);
});

function spirv(
  { head = "", notes = "", globals = "", body = undefined, functions = "" },
  target = "spv1.5",
) {
  const entry =
    body === undefined
      ? ""
      : 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 4 4 4';
  const main =
    body === undefined
      ? ""
      : `%main = OpFunction %void None %action\n%start = OpLabel\n${body}\nOpReturn\nOpFunctionEnd`;
  const text = `OpCapability Shader\nOpCapability Linkage\n${head}\nOpMemoryModel Logical GLSL450\n${entry}\n${notes}
%void = OpTypeVoid\n%action = OpTypeFunction %void\n%int = OpTypeInt 32 0\n%one = OpConstant %int 1
${globals}\n${functions}\n${main}`;
  return assemble(text, { target });
}

test("an imported variable's debug information waits for its definition", () => {
  const variable = "%private = OpTypePointer Private %int\n%v = OpVariable %private Private";
  const linked = linkModules([
    spirv({
      head: 'OpExtension "SPV_KHR_non_semantic_info"\n%notes = OpExtInstImport "NonSemantic.Notes"',
      notes:
        'OpDecorate %group LinkageAttributes "v" Import\n%group = OpDecorationGroup\nOpGroupDecorate %group %v',
      globals: `${variable}\n%note = OpExtInst %void %notes 1 %v\n%more = OpExtInst %void %notes 2 %note`,
      body: "OpStore %v %one",
    }),
    spirv({
      notes: 'OpDecorate %v LinkageAttributes "v" Export',
      globals: `%seven = OpConstant %int 7\n${variable} %seven`,
    }),
  ]);
  assert.deepEqual(textOf(valid(linked)).match(/OpVariable.*|OpExtInst /g), [
    "OpVariable %_ptr_Private_uint Private %uint_7",
    "OpExtInst ",
    "OpExtInst ",
  ]);
});

test("one of several LinkOnceODR definitions stays", () => {
  const once = (body) =>
    spirv({
      head: 'OpExtension "SPV_KHR_linkonce_odr"',
      notes: 'OpName %inner "inner"\nOpDecorate %f LinkageAttributes "f" LinkOnceODR',
      functions: "%f = OpFunction %void None %action\n%inner = OpLabel\nOpReturn\nOpFunctionEnd",
      body,
    });
  const linked = valid(linkModules([once(undefined), once("%r = OpFunctionCall %void %f")]));
  assert.equal(count(linked, /OpFunctionEnd|linkonce/g), 2);
});

test("a copy between two types that become one is a plain copy", () => {
  const globals = "%A = OpTypeStruct %int\n%B = OpTypeStruct %int\n%a = OpConstantNull %A";
  assert.equal(
    count(
      valid(linkModules([spirv({ globals, body: "%b = OpCopyLogical %B %a" })])),
      /OpCopyObject/g,
    ),
    1,
  );
});

test("one module's WorkgroupSize does not resize another's entry point", () => {
  const sized = (op) =>
    spirv({
      notes: "OpDecorate %size BuiltIn WorkgroupSize",
      globals: `%v3 = OpTypeVector %int 3\n%size = ${op} %v3 %one %one %one`,
    });
  const linked = valid(linkModules([spirv({ body: "" }), sized("OpConstantComposite")]));
  assert.deepEqual(reflect(linked, { from: "spirv" }).entryPoints[0].workgroupSize, [4, 4, 4]);

  const variable = glsl("layout(local_size_x_id = 0) in; void main() {}", { target: "vulkan1.0" });
  const other = glsl("void main() {}", { target: "vulkan1.0" });
  const renamed = assemble(textOf(other).replace('%main "main"', '%main "other"'));
  assert.match(failure([variable, renamed]), /^a link-mismatch: this WorkgroupSize/);
});

test("an import may stay, and is declared before the definitions", () => {
  const linked = linkModules([glsl("void g() {}"), MAIN], { allowUnresolved: true });
  assert.deepEqual(textOf(valid(linked, { target: "spv1.5" })).match(/LinkageAttributes.*/g), [
    'LinkageAttributes "f" Import',
  ]);
});

test("versions must agree, unless the newest is asked for", () => {
  const old = glsl("int f(int x) { return 5; }", { target: "vulkan1.0" });
  assert.match(
    failure([MAIN, old]),
    /^b link-mismatch: the module is SPIR-V 1.0, and another is SPIR-V 1.5\na /,
  );
  assert.equal(resultOf(linkModules([MAIN, old], { useHighestVersion: true })), 5);
  const buffered = glsl(`${DATA} int f(int x) { return result; }`, { target: "vulkan1.0" });
  assert.match(failure([MAIN, buffered], { useHighestVersion: true }), /^b .*no BufferBlock/);
  assert.match(failure([MAIN, TWICE], { target: "vulkan1.1" }), /takes 1.3 at most/);
});

for (const [name, modules, pattern] of [
  [
    "missing symbols",
    [glsl("void f(); void g(); void main() { f(); g(); }")],
    /^a unresolved-symbol: 'f' .*\na unresolved-symbol: 'g' .*$/,
  ],
  ["two definitions", [MAIN, TWICE, TWICE], /^a duplicate-symbol: 'f' .*\nb .*\nc .*$/],
  [
    "another type",
    [MAIN, glsl("int f(vec2 x[3]) { return 1; }")],
    /^a symbol-mismatch: 'f' is declared as int32\(ptr<Function, int32>\).*\nb .* int32\(ptr<Function, float32x2\[3\]>\)$/,
  ],
  [
    "another struct of one name",
    [
      glsl("struct S { int a; }; void f(S); void main() { f(S(1)); }"),
      glsl("struct S { uint a; }; void f(S s) {}"),
    ],
    /\nb .*differs in its members/,
  ],
  ["two entry points of one name", [MAIN, MAIN], /^b duplicate-symbol: .*'main'\na /],
  ["no entry point", [TWICE], /missing-entry-point/],
  [
    "two memory models",
    [
      MAIN,
      glsl(
        "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\nvoid g() {}",
      ),
    ],
    /^b link-mismatch: the memory model is Logical Vulkan/,
  ],
  ["an undefined id", [spirv({ body: "OpStore %nothing %one" })], /^a undefined-id/],
  ["a function that does not end", [MAIN.subarray(0, -1)], /no OpFunctionEnd/],
]) {
  test(`an error names ${name}`, () => assert.match(failure(modules), pattern));
}

test("damaged input is linked or refused, and never crashes", () => {
  const modules = [
    glsl(`${DATA} int f(int); void main() { result = f(3); }`, { debug: "source" }),
    TWICE,
  ];
  const damage = fc.array(fc.tuple(fc.nat(1), fc.nat(), fc.oneof(fc.nat(70), fc.nat(0x5ffff))), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.property(damage, (edits) => {
    const copies = modules.map((words) => words.slice());
    for (const [which, at, word] of edits) copies[which][at % copies[which].length] = word;
    try {
      assert.equal(linkModules(copies)[0], MAIN[0]);
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ ?? 2000) });
});
