// Texts as they are while a person types.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { createLanguageService, type LanguageService } from "../../src/service/index.js";
import { languageOfName } from "../../src/service/project/recognition.js";
import { ROOT } from "../support/command.js";
import { Project } from "./support.js";

/** `TYPING=1` types every letter and asks at every offset, which takes minutes. */
const STRIDE = Number(process.env.TYPING ?? 89);

const EXAMPLES = new Map(
  readdirSync(join(ROOT, "examples"), { recursive: true, encoding: "utf8" })
    .filter((name) => languageOfName(name) && statSync(join(ROOT, "examples", name)).isFile())
    .map((name) => [
      name.replaceAll("\\", "/"),
      readFileSync(join(ROOT, "examples", name), "utf8"),
    ]),
);

const withExamples = () =>
  createLanguageService({
    read: (name) => EXAMPLES.get(name),
    files: () => EXAMPLES.keys(),
    optionsFor: (name) => ({ defines: name.startsWith("bazel/") ? { WIDTH: 8 } : {} }),
  });

function assertWithin(
  text: string,
  spans: readonly ({ start: number; end: number } | undefined)[],
) {
  for (const span of spans)
    if (span)
      assert.ok(
        span.start >= 0 && span.start <= span.end && span.end <= text.length,
        JSON.stringify([span, text]),
      );
}

function askAt(service: LanguageService, name: string, text: string, offset: number) {
  assertWithin(text, [
    service.hover(name, offset),
    service.completions(name, offset),
    ...service.references(name, offset, { inFile: true }),
  ]);
  service.definition(name, offset);
  service.signatureHelp(name, offset);
  service.renameSpan(name, offset);
}

function askAbout(service: LanguageService, name: string, text: string, offset: number) {
  service.update(name, text);
  const problems = service.diagnostics(name);
  assert.deepEqual(
    problems.filter(({ code }) => code === "internal-error"),
    [],
    text,
  );
  assertWithin(text, [
    ...problems,
    ...service.tokens(name),
    ...service.symbols(name),
    ...service.inactiveRegions(name),
  ]);
  askAt(service, name, text, offset);
}

for (const [name, text] of EXAMPLES) {
  test(`${name} can be typed letter by letter, and asked about anywhere`, () => {
    const service = withExamples();
    for (let length = 0; length < text.length; length += STRIDE)
      askAbout(service, name, text.slice(0, length), length);
    service.update(name, text);
    assert.deepEqual(
      service.diagnostics(name).filter(({ severity }) => severity === "error"),
      [],
    );
    for (let offset = 0; offset <= text.length; offset += STRIDE)
      askAt(service, name, text, offset);
  });
}

const PIECES = [
  ...'{}()[]<>.,;:#@"\\\n é😀\0',
  "::",
  "/*",
  "//",
  "\r\n",
  "#if 0\n",
  "#endif\n",
  "#define M(",
  '#include "',
  "struct ",
  "fn ",
  "template<",
  "x.",
];

test("no edit stops the service", () => {
  const service = withExamples();
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(40),
    fc.array(fc.constantFrom(...PIECES), { maxLength: 3 }),
  );
  const property = fc.property(
    fc.constantFrom(...EXAMPLES.keys()),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    (name, edits) => {
      let text = EXAMPLES.get(name);
      let offset = 0;
      for (const [at, cut, pieces] of edits) {
        const head = text.slice(0, at % (text.length + 1));
        text = head + pieces.join("") + text.slice(head.length + cut);
        offset = head.length + pieces.join("").length;
      }
      askAbout(service, name, text, offset);
      service.close(name);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Math.ceil(8000 / STRIDE) });
});

test("a text that is nested or chained without end gets answers", () => {
  for (const [name, head] of [
    ["a.frag", "void f() {"],
    ["a.hlsl", "void f() {"],
    ["a.wgsl", "fn f() {"],
  ])
    for (const piece of ["{a ", "(a", "a.", "a[0]", "a::", "int a;"]) {
      const text = head + piece.repeat(4000);
      askAbout(createLanguageService(), name, text, text.length);
    }
});

const PADDING = `// ${"-".repeat(100_000)}\n`;
const LARGE = {
  "a.frag": [
    "struct S { float m; };\nfloat lib(float x) { return x; }",
    "#version 450\nINCLUDEvoid main() {\n S s;\n^\n float late = lib(s.m);\n}",
  ],
  "a.hlsl": [
    "struct S { float m; };\nfloat lib(float x) { return x; }",
    'INCLUDE[shader("pixel")] void main() {\n S s;\n^\n float late = lib(s.m);\n}',
  ],
  "a.wgsl": [
    "struct S { m: f32 }\nfn lib(x: f32) -> f32 { return x; }",
    "INCLUDE@fragment fn main() {\n var s: S;\n^\n let late = lib(s.m);\n}",
  ],
};

for (const [name, [header, main]] of Object.entries(LARGE)) {
  test(`the short cuts for a large ${name} give the answers of a fresh start`, () => {
    const files = (line: string) => ({
      "h.inc": PADDING + header,
      [name]: main.replace("INCLUDE", '#include "h.inc"\n').replace("^", `${line}^`),
    });
    const { service } = new Project(files(""));
    service.diagnostics(name);
    const line = "s.m = lib(s.m + 1.0);";
    for (let length = 1; length <= line.length; length += 2) {
      const fresh = new Project(files(line.slice(0, length)));
      const [mark] = fresh.marks;
      service.update(name, fresh.disk.get(name));
      for (const ask of ["completions", "signatureHelp", "diagnostics", "tokens"] as const) {
        const args = ask === "diagnostics" ? [name] : mark;
        assert.deepEqual(
          service[ask](...args),
          fresh.service[ask](...args),
          `${ask} after ${line.slice(0, length)}`,
        );
      }
    }
    assert.equal(service.references("h.inc", PADDING.length + header.indexOf("x")).length, 2);
  });
}

test("an edit above an include reaches the header's functions at once, and one below it in a thorough check", () => {
  const codes = (project: Project, name: string, text: string, thorough = false) => {
    project.service.diagnostics(name);
    project.service.update(name, text);
    return project.service.diagnostics(name, { thorough }).map(({ code }) => code);
  };
  const c = new Project({
    "h.inc": "float f() { return K; }",
    "a.hlsl": '#define K 1\n#include "h.inc"\n',
  });
  assert.deepEqual(codes(c, "a.hlsl", '#define L 1\n#include "h.inc"\n'), [
    "undeclared-identifier",
  ]);
  const w = new Project({
    "h.inc": "fn f() { _ = K; }",
    "a.wgsl": '#include "h.inc"\nconst K = 1;',
  });
  assert.deepEqual(codes(w, "a.wgsl", '#include "h.inc"\nconst L = 1;', true), [
    "undeclared-identifier",
  ]);
});
