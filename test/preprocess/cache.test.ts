// A cache never changes a result. Each test compiles with and without one, and compares everything.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, createCache, link, ShaderError } from "../../src/api/index.js";
import { Pruning } from "../../src/front/preprocess/cache/pruning.js";
import { mutant, samples } from "../sturdiness/mutations.js";
import { seeded } from "../support/random.js";

function outcome(run: () => ReturnType<typeof compile>) {
  try {
    const { code, warnings, includes, reflection, sourceMap } = run();
    return { code, warnings, includes, reflection, sourceMap };
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return { errors: error.diagnostics };
  }
}

/** Compiles in turn with one cache, and gives the last outcome. */
function sameWith(cache, ...requests: [source: string | Uint32Array, options: object][]) {
  return requests
    .map(([source, options]) => {
      const plain = outcome(() => compile(source, options));
      assert.deepEqual(
        outcome(() => compile(source, { ...options, cache })),
        plain,
        `${source}`,
      );
      return plain;
    })
    .at(-1);
}

/** Enough declarations for a cache to look at. */
const FILLER = Array.from(
  { length: 90 },
  (_, i) => `int filler${i}(int x) { return x * ${i} + 1; }`,
).join("\n");

const LANGUAGES = {
  glsl: {
    constant: "const",
    shader: (body: string) => `#version 460
      #include "header.h"
      layout(binding = 0) buffer Out { int result; };
      void main() { ${body} }`,
  },
  hlsl: {
    constant: "static const",
    shader: (body: string) => `#include "header.h"
      RWStructuredBuffer<int> results;
      #define result results[0]
      [numthreads(1, 1, 1)] void main() { ${body} }`,
  },
};

const request = (from: string, header: string, body: string, more = {}): [string, object] => [
  LANGUAGES[from].shader(body),
  {
    from,
    to: "spirv",
    stage: "compute",
    include: () => ({ fileName: "header.h", source: `${FILLER}\n${header}` }),
    ...more,
  },
];

/** Declarations that name earlier ones, each in several forms that macros choose among. */
function randomHeader(random, from: string) {
  const { constant } = LANGUAGES[from];
  const earlier = (i: number) => (i === 0 ? "filler3(2)" : `use${random(i)}(${random(9)})`);
  const forms = [
    (i) => `int use${i}(int x) { return x + ${earlier(i)}; }`,
    (i) =>
      `int use${i}(float x) { return 1; }\nint use${i}(int x) { return ${earlier(i)} * SCALE; }`,
    (i) =>
      `${constant} int table${i}[2] = { ${i}, SCALE };\nint use${i}(int x) { return table${i}[x & 1]; }`,
    (i) =>
      `struct Box${i} { FIELD; };\nint use${i}(int x) { Box${i} box; box.size = x; return box.size; }`,
    (i) =>
      `int use${i}(int x);\nint before${i}() { return use${i}(1); }\nint use${i}(int x) { return x; }`,
    (i) => `int use${i}(int x) { /* #else \n#endif */ return \\\n SCALE; } // #if`,
  ];
  if (from === "hlsl")
    forms.push(
      (
        i,
      ) => `struct Tool${i} { int a() { return ${earlier(i)}; } int b() { return a() + SCALE; } int c() { int2 v = int3(1, 2, 3); return v.x; } };
        int use${i}(int x) { Tool${i} tool; return tool.${"abc"[random(3)]}(); }`,
      (i) =>
        `namespace Kit${i} { int inner(int x) { return ${earlier(i)}; } }\nint use${i}(int x) { return Kit${i}::inner(x); }`,
      (i) => `template <typename T> int first${i}(T v) { int2 pair = v; return pair.x; }
        int use${i}(int x) { return first${i}((int${2 + random(2)})x); }`,
    );
  const form = (i: number) => forms[random(forms.length)](i);
  return Array.from({ length: 12 }, (_, i) =>
    random(3)
      ? form(i)
      : `#if MODE == 0\n${form(i)}\n#elif MODE == 1\n#if 1\n${form(i)}\n#endif\n#else\n${form(i)}\n#endif`,
  ).join("\n");
}

for (const from of Object.keys(LANGUAGES)) {
  test(`random ${from} projects give the same output and messages`, (t) => {
    const remembering = t.mock.method(Pruning.prototype, "cleanDeclarations");
    const cache = createCache();
    for (let seed = 1; seed <= 8; seed++) {
      const random = seeded(seed);
      const lineEnd = ["\n", "\r\n", "\r"][seed % 3];
      const header = `// Größe\n${randomHeader(random, from)}`.replaceAll("\n", lineEnd);
      for (let shader = 0; shader < 10; shader++) {
        const defines = {
          MODE: random(3),
          SCALE: random(12) ? 2 + random(2) : "unknown",
          FIELD: random(12) ? "int size" : "int width",
        };
        const body = `result = use${random(12)}(result) + ${random(12) ? "1" : "usee3(1)"};`;
        const to = ["spirv", "wgsl", "glsl"][seed % 3];
        sameWith(cache, request(from, header, body, { defines, to }));
      }
    }
    const dropping = remembering.mock.calls.filter((call) => call.this.hasDropped);
    assert.ok(dropping.length > 20, `only ${dropping.length} compiles dropped anything`);
  });

  test(`${from}: an error in what nothing calls is found once what it names changes`, () => {
    const header = (member: string) =>
      `struct Box { int ${member}; };\nBox make() { Box box; return box; }\nint unused() { return make().size; }`;
    const last = sameWith(
      createCache(),
      ...["size", "size", "width"].map((member) => request(from, header(member), "")),
    );
    assert.match(last.errors[0].message, /size/);
  });

  test(`${from}: an entry point is kept although nothing names it`, () => {
    const header = `${from === "hlsl" ? "[numthreads(1, 1, 1)]" : ""} void other() { filler1(1); }`;
    const options = [{}, { entryPoint: "other" }].map((more) => ({ ...more, to: "glsl" }));
    const { code } = sameWith(
      createCache(),
      ...options.map((more) => request(from, header, "", more)),
    );
    assert.match(code, /filler1/);
  });
}

test("what nothing calls still sizes an array, declares a built-in and sets the memory model", () => {
  const cases = [
    ["int open[];\nint unused() { return open[7]; }", "result = open[1];"],
    ["uint unused() { return gl_LocalInvocationIndex; }", ""],
    [
      `#extension GL_KHR_cooperative_matrix : require
      #extension GL_KHR_memory_scope_semantics : require
      void unused() { coopmat<float, 3, 8, 8, 0> tile; }`,
      "",
    ],
  ];
  for (const [header, body] of cases) {
    const each = request("glsl", header, body, { target: "vulkan1.3" });
    assert.ok(sameWith(createCache(), each, each, each).code);
  }
});

test("what nothing calls still assigns to a static resource", () => {
  const header = `RWStructuredBuffer<int> a, b; static RWStructuredBuffer<int> chosen = a;
    void unused() { chosen = b; }`;
  const each = request("hlsl", header, "result = chosen[0];");
  assert.ok(sameWith(createCache(), each, each, each).code);
});

test("a local that nothing reaches does not count as assigning to a constant of its name", () => {
  const header = `RWStructuredBuffer<int> a; static const RWStructuredBuffer<int> chosen = a;
    void unused() { int chosen; chosen = 1; }`;
  const each = request("hlsl", header, "result = chosen[0];");
  assert.ok(sameWith(createCache(), each, each, each).code);
});

const BOX = "struct Box { int size; };";
const NARROWS = "int2 v = int3(1, 2, 3); return v.x;";

/** What it is about, the language, a header, and the entry point's body. */
const UNREACHED_EFFECTS = [
  [
    "a static member's initializer",
    "hlsl",
    "RWBuffer<int> b; struct S { static int k = b[0]++; };",
  ],
  ["a specialized member", "hlsl", "struct S { [[vk::constant_id(1)]] static const int k = 1; };"],
  ["a constant that calls an intrinsic", "hlsl", "static const int k = WaveGetLaneIndex();"],
  [
    "a constant that calls a method",
    "hlsl",
    "struct S { static int f() { return 1; } }; static const int k = S::f();",
  ],
  [
    "a coherent parameter",
    "hlsl",
    "void unused(globallycoherent RWStructuredBuffer<int> b) {}",
    "RWStructuredBuffer<int> view = ResourceDescriptorHeap[0]; view[0] = 1;",
  ],
  [
    "a warning in a default argument",
    "hlsl",
    "int f(int2 v = int3(1, 2, 3)) { return 1; } int unused() { return f(); }",
  ],
  [
    "the order of warnings in methods",
    "hlsl",
    `struct S { int a() { return c(); } int b() { ${NARROWS} } int c() { ${NARROWS} } };`,
  ],
  [
    "a name for a specialized value",
    "glsl",
    "layout(constant_id = 1) const int N = 2; void unused() { const int twice = N * 2; }",
    "result = N * 2;",
  ],
  [
    "a specialized size",
    "glsl",
    "layout(constant_id = 1) const int N = 2; struct Unused { int a[N + 1]; };",
  ],
];

for (const [what, from, header, body = ""] of UNREACHED_EFFECTS) {
  test(`what nothing names still counts: ${what}`, () => {
    const each = request(from, header, body, { to: from === "glsl" ? "glsl" : "spirv" });
    assert.ok(sameWith(createCache(), each, each).code);
  });
}

/** What it is about, the language, a header with a gap, and a right and a wrong filling. */
const CHANGED_VERDICTS = [
  [
    "an operator",
    "hlsl",
    `${BOX} GAP void unused(Box a) { a + a; }`,
    "Box operator+(Box a, Box b) { return a; }",
    "",
  ],
  [
    "a template with a default",
    "hlsl",
    "template <typename T = int> int f(GAP) { return 1; } static int n; void unused() { f<int>(); }",
    "",
    "int x",
  ],
  [
    "a function that a template finds late",
    "hlsl",
    `${BOX} template <typename T> void f(T t) { g(t); } void unused(Box a) { f(a); } GAP`,
    "void g(Box a) {}",
    "",
  ],
  [
    "a later specialization",
    "hlsl",
    "template <typename T> struct S { T v; }; void unused() { S<int> s; s.v = 1; } GAP",
    "",
    "template <> struct S<int> { int w; };",
  ],
  ["a struct's later definition", "hlsl", "struct Box; void unused() { Box a; } GAP", BOX, ""],
  [
    "a member's later value",
    "hlsl",
    "struct S { static const int N; }; void unused() { int a[S::N]; } GAP",
    "const int S::N = 2;",
    "",
  ],
  ["a prototype in a body", "glsl", "void unused() { float g(int); } GAP", "", "void g(int x) {}"],
];

for (const [what, from, header, ...fillings] of CHANGED_VERDICTS) {
  test(`an error in what nothing calls is found when it depends on ${what}`, () => {
    const cache = createCache();
    const [right, wrong] = fillings.map((text) => request(from, header.replace("GAP", text), ""));
    assert.ok(sameWith(cache, right).code);
    assert.ok(sameWith(cache, wrong).errors);
  });
}

test("what nothing calls still uses an output before it is made invariant", () => {
  const [right, wrong] = ["", "invariant v;"].map((line): [string, object] => [
    `#version 300 es\n${FILLER}\nout float v; void unused() { v = 1.0; } ${line} void main() {}`,
    { from: "glsl", to: "spirv", stage: "vertex" },
  ]);
  assert.match(sameWith(createCache(), right, wrong).errors[0].message, /invariant/);
});

test("what one marked stage leaves unchecked is checked in another", () => {
  const [right, wrong] = [
    '[shader("compute")] [numthreads(1, 1, 1)] void main() {}',
    '[shader("miss")] void main(inout Box payload) {}',
  ].map((entry): [string, object] => [
    `${FILLER} ${BOX} float unused() { return RayTMin() + unknown; } ${entry}`,
    { from: "hlsl", to: "spirv", target: "vulkan1.2" },
  ]);
  const cache = createCache();
  assert.ok(sameWith(cache, right).code);
  assert.match(sameWith(cache, wrong).errors[0].message, /unknown/);
});

test("a verdict in one linked stage does not hold in the other", () => {
  const [plain, discarding] = ["", "void unused() { discard; }"].map(
    (text) => `#version 460\n${FILLER}\n${text} void main() {}`,
  );
  const options = { from: "glsl", to: "wgsl", cache: createCache() } as const;
  link({ vertex: plain, fragment: discarding }, options);
  assert.throws(() => link({ vertex: discarding, fragment: plain }, options), /discard/);
});

test("a name that hides the start of a comment is read as it is without a cache", () => {
  const source = `#version 460\n#include <a/*b.h>\n${FILLER}\nvoid main() {}\n/* */`;
  const options = {
    from: "glsl",
    to: "glsl",
    stage: "vertex",
    include: () => ({ fileName: "b.h", source: "" }),
  };
  assert.ok(sameWith(createCache(), [source, options], [source, options], [source, options]).code);
});

test("linked stages share a cache", () => {
  const program = {
    vertex: `${FILLER}\nvarying float v; void main() { v = float(filler1(2)); }`,
    fragment: `precision highp float;\n${FILLER}\nvarying float v; void main() { gl_FragColor = vec4(v); }`,
  };
  const options = { from: "glsl", to: "wgsl" } as const;
  const texts = ({ vertex, fragment }) => [vertex.code, fragment.code];
  const cache = createCache();
  for (let i = 0; i < 3; i++)
    assert.deepEqual(texts(link(program, { ...options, cache })), texts(link(program, options)));
});

test("shaders with a slip get the same verdicts", () => {
  const cache = createCache();
  const texts = Object.values(samples())
    .flat()
    .filter(({ options }) => options.from === "glsl" || options.from === "hlsl")
    .map(({ input, options }) => ({ input: `${input}\n${FILLER}`, options }));
  for (let seed = 0; seed < 150; seed++) {
    const { input, options } = seed < texts.length ? texts[seed] : mutant(texts, seed);
    const each: [string, object] = [input, { ...options, to: "spirv" }];
    sameWith(cache, each, each);
  }
});

test("anything else as a cache is refused", () => {
  const options = { from: "glsl", to: "spirv", cache: new Map() };
  assert.throws(() => compile("", options), /option "cache" must be what createCache gives/);
});
