// Characters that cannot be seen or that pass for others, and directives that are nearly right.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, compile, preprocess } from "../../src/api/index.js";
import { errorsOf, firstError } from "../support/diagnostics.js";

const SHADERS = {
  glsl: (head, body) => `#version 450\n${head}\nvoid main() { float x = 1.0; ${body} }`,
  hlsl: (head, body) => `\n${head}\n[numthreads(1, 1, 1)] void main() { float x = 1.0; ${body} }`,
  wgsl: (head, body) => `\n${head}\n@compute @workgroup_size(1) fn main() { var x = 1.0; ${body} }`,
};
const optionsFor = (from) => ({ from, to: "spirv", stage: "compute" }) as const;

const SLIPS = {
  "U+00A0": "x =\u00a02.0;",
  "U+200B": "x\u200b = 2.0;",
  "U+FEFF": "\ufeffx = 2.0;",
  "U+2212": "x = \u22122.0;",
  "U+037E": "x = 2.0\u037e",
  "U+FF08": "x = sin\uff082.0);",
  "U+001A": "\x1a",
  "U+1F600": "x = 😀;",
  "U+043E": "x = flo\u043er(x);",
};

for (const [from, shader] of Object.entries(SHADERS)) {
  test(`${from} names an invisible or look-alike character by its code point`, () => {
    for (const [code, body] of Object.entries(SLIPS)) {
      const { message, hint, line } = firstError(shader("", body), optionsFor(from));
      assert.ok(`${message} ${hint}`.includes(code), `${code}: ${message} ${hint}`);
      assert.equal(line, 3);
    }
  });
}

test("SPIR-V assembly names one too", () => {
  assert.match(errorsOf(() => assemble("OpCapability\u00a0Shader"))[0].message, /U\+00A0/);
});

for (const from of ["glsl", "hlsl"]) {
  const shader = SHADERS[from];

  test(`${from} names such a character in a directive`, () => {
    const heads = [
      "#\u00a0define A",
      "\u00a0#define A",
      "#define\u00a0A",
      "#define A(x,\u00a0y)",
      "#define A\u00a01\n#if A\n#endif",
      "#define A\u00a01\nconst float a = A;",
      "#if 1 &&\u00a01\n#endif",
      "#if 0\n#elif\u00a01\n#endif",
      "#ifdef\u00a0A\n#endif",
      '#include\u00a0"a.h"',
      '#include "a\u00a0.h"',
      "#pragma\u00a0once",
    ];
    for (const head of heads)
      assert.match(firstError(shader(head, ""), optionsFor(from)).message, /U\+00A0/, head);
  });

  test(`${from} takes any character where no parser looks`, () => {
    const heads = [
      "#define UNUSED é",
      "#define DROP(x)\nDROP(é)",
      "#pragma region é",
      "#if 0\né if\n#é\n#if é\n#endif\n## Title\n@#else\n#endif",
      "#if 1\n#elif é\n#endif",
    ];
    const clean = compile(shader("", ""), optionsFor(from)).code;
    for (const head of heads) {
      const { code, warnings } = compile(shader(head, ""), optionsFor(from));
      assert.deepEqual([code, warnings], [clean, []], head);
    }
    assert.match(preprocess(shader("é", ""), { from }), /é/);
  });

  test(`${from} warns of another language's #elif in a skipped group`, () => {
    for (const name of ["elseif", "elsif", "elifdef", "elifndef"]) {
      const { warnings } = compile(shader(`#if 0\n#${name} A\n#endif`, ""), optionsFor(from));
      assert.deepEqual(
        warnings.map(({ line, hint }) => [line, hint]),
        [[3, "write #elif"]],
      );
    }
  });
}

test("#version and #extension name such a character", () => {
  for (const head of ["#version\u00a0450", "#version 450\n#extension all\u00a0: warn"])
    assert.match(firstError(`${head}\nvoid main() {}`, optionsFor("glsl")).message, /U\+00A0/);
});

test("a mistyped conditional in a skipped group is an error in GLSL, and a warning in HLSL", () => {
  for (const slip of [
    "##else",
    "# #else",
    "##elif 1",
    "##endif",
    "##if 1",
    "\u00a0#else",
    "#\u200belse",
  ]) {
    const head = `#ifdef NEVER\n${slip}\n#error not skipped\n#endif`;
    const error = firstError(SHADERS.glsl(head, ""), optionsFor("glsl"));
    const { warnings } = compile(SHADERS.hlsl(head, ""), optionsFor("hlsl"));
    for (const { message, line } of [error, warnings[0]]) {
      assert.match(message, /is not #\w+, so it is skipped/);
      assert.equal(line, 3);
    }
  }
});

test("an include function that returns the wrong thing gets a TypeError that says what", () => {
  const results: [unknown, RegExp][] = [
    ["float f;", /a string/],
    [Promise.resolve({ fileName: "a.h", source: "" }), /a Promise; compiling is synchronous/],
    [new Uint8Array(1), /bytes/],
    [{ source: "" }, /whose fileName is not a string/],
    [{ fileName: "a.h", source: new Uint8Array(1) }, /whose source is not a string/],
  ];
  for (const [result, message] of results) {
    for (const from of ["glsl", "hlsl"]) {
      const options = { ...optionsFor(from), include: () => result };
      const source = SHADERS[from]('#include "a.h"', "");
      assert.throws(() => compile(source, options), { name: "TypeError", message });
      assert.throws(() => preprocess(source, options), /option "include" must return/);
    }
  }
});
