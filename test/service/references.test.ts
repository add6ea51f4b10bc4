// References and rename.
import assert from "node:assert/strict";
import { test } from "node:test";
import { glsl, hlsl, Project, wgsl } from "./support.js";

/** Renames the first mark to `NEW`, which must change exactly the names that are written `$`. */
function assertRenames(files: Record<string, string>, old: string) {
  const filled = (name: string, mark: string) =>
    Object.fromEntries(
      Object.entries(files).map(([file, text]) => [
        file,
        text.replaceAll("$", name).replace("^", mark),
      ]),
    );
  assert.deepEqual(new Project(filled(old, "^")).renamed("NEW"), filled("NEW", ""));
}

test("references reach every shader that includes the declaration, and no namesake", () => {
  const project = new Project({
    "lib.glsl": "float ^noise(float x) { return x; }",
    "deep.glsl": '#include "lib.glsl"\nfloat fbm() { return noise(1.0); }',
    "a.frag":
      '#version 450\n#include "deep.glsl"\nvoid main() { noise(2.0); float noise; noise = 1.0; }',
    "b.vert": '#version 450\n#include "lib.glsl"\nvoid main() { noise(3.0); }',
    "c.frag": "#version 450\nfloat noise(float x) { return x; }\nvoid main() { noise(4.0); }",
  });
  assert.deepEqual(project.references(), ["a.frag:3", "b.vert:3", "deep.glsl:2", "lib.glsl:1"]);
});

test("a rename goes through includes, macros, prototypes and inactive code", () => {
  assertRenames(
    {
      "lib.glsl":
        "float $(float x);\nfloat tone(vec2 x) { return 0.0; }\n#define TONE(v) $(v)\nfloat $(float x) { return x; }",
      "a.frag":
        '#version 450\n#include "lib.glsl"\nvoid main() { ^$(TONE(1.0)); tone(vec2(0)); // tone\n#ifdef OFF\n$(2.0);\n#endif\n}',
    },
    "tone",
  );
  assertRenames(
    {
      "lib.wgsl": "struct S { $: f32 }\nconst size = 1;",
      "a.wgsl": '#include "lib.wgsl"\n@fragment fn f() { _ = S().^$ + size; }',
    },
    "size",
  );
});

test("both branches of an #if declare one thing, and an inactive local is another", () => {
  assertRenames(
    {
      "a.hlsl":
        "#if 1\nstatic float ^$;\n#else\nstatic half $;\nvoid g() { float k; k = 1; }\n#endif\nvoid f() { $ = 1; }",
    },
    "k",
  );
});

test("a rename leaves the language's own words alone", () => {
  assertRenames(
    { "a.frag": "#version 450\nlayout(location = 0) in float ^$;\nvoid main() { $; }" },
    "location",
  );
  assertRenames(
    { "a.wgsl": "@fragment fn f(@builtin(position) ^$: vec4f) { _ = $; }" },
    "position",
  );
  assertRenames({ "a.hlsl": "float f(float ^$ : loop) { [loop] for (;;) {} return $; }" }, "loop");
  assertRenames(
    { "a.hlsl": "float f(float3 a) { float ^$ = 1; return max($, distance(a, a)); }" },
    "distance",
  );
});

test("a macro is renamed in its tests too, and a parameter only in its macro", () => {
  assertRenames(
    {
      "h.hlsli": "#ifndef $\n#define $ 1\n#endif",
      "a.hlsl": '#include "h.hlsli"\n#if defined($) && $\nstatic int a = ^$;\n#endif\n#undef $',
    },
    "LEVEL",
  );
  assertRenames(
    { "a.hlsl": "static float x;\n#define SQUARE(^$) ($ * $)\nfloat f() { return SQUARE(x); }" },
    "x",
  );
});

test("a rename that would change a meaning is refused", () => {
  const taken = /already means something/;
  assert.match(
    glsl("float outer; void f() { float ^a; a = outer; }").renamed("outer") as string,
    taken,
  );
  assert.match(
    glsl("float ^a; void f() { float inner; inner = a; }").renamed("inner") as string,
    taken,
  );
  assert.match(wgsl("fn f() { let ^a = 1; { let b = 2; _ = a; } }").renamed("b") as string, taken);
  assert.match(glsl("void f() { float ^a; }").renamed("struct") as string, /would break a.frag/);
  assert.match(glsl("void f() { float ^a; }").renamed("1a") as string, /not a name/);
  assert.match(glsl("void f() { ^sin(1.0); }").renamed("b") as string, /not declared in a file/);
  assert.match(glsl("#define B 1\nfloat ^a;").renamed("B") as string, /is a macro/);
  assert.match(
    hlsl("#define USE x\nvoid f(float ^x) { USE; }\nvoid g(float x) { USE; }").renamed(
      "y",
    ) as string,
    /several things/,
  );
  assert.match(
    hlsl("#define PAIR(n) static float n, n##2;\nPAIR(^a)\nvoid f() { a = a2; }").renamed(
      "b",
    ) as string,
    /would break/,
  );
});

test("a macro's argument can name two things", () => {
  const project = glsl(
    "#define EITHER(x) (x + s.x)\nstruct S { int ^n; } s;\nint n;\nint f() { return EITHER(n); }",
  );
  assert.deepEqual(project.references(), ["a.frag:3", "a.frag:5"]);
  assert.match(project.renamed("m") as string, /several things/);
});

test("a rename in a header minds each shader that includes it", () => {
  const header = { "h.hlsli": "static float ^gain;" };
  const hiding = new Project({
    ...header,
    "a.hlsl": '#include "h.hlsli"\nvoid f() { float level; level = gain; }',
  });
  assert.match(hiding.renamed("level") as string, /already means something/);
  const unaware = new Project({
    ...header,
    "a.hlsl": '#include "h.hlsli"',
    "b.hlsl": '#include "h.hlsli"\nstatic float level;',
  });
  assert.match(unaware.renamed("level") as string, /would break b.hlsl/);
  assert.match(
    hlsl("struct S { float f(float level) { return gain; } float ^gain; };").renamed(
      "level",
    ) as string,
    /already means something/,
  );
});

test("a name that is in use elsewhere is free where it hides nothing", () => {
  assert.deepEqual(hlsl("static float b; void f() { float ^a; a = 1; }").renamed("b"), {
    "a.hlsl": "static float b; void f() { float b; b = 1; }",
  });
});
