import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";

const translate = (source: string, files: Record<string, string> = {}) =>
  compile(source, {
    from: "wgsl",
    to: "wgsl",
    fileName: "main.wgsl",
    include: (name) => files[name] !== undefined && { fileName: name, source: files[name] },
  });

function errorOf(source: string, files?: Record<string, string>) {
  try {
    translate(source, files);
  } catch ({ diagnostics: [{ code, file, line, column, notes }] }) {
    return [code, `${file}:${line}:${column}`, ...notes.map((n) => `${n.file}:${n.line}`)].join(
      " ",
    );
  }
  return "none";
}

const kernel = (body: string) => `@group(0) @binding(0) var<storage, read_write> sum: u32;
@compute @workgroup_size(1) fn main() {\n${body}\n}`;

test("each spelling of a name includes the file", () => {
  const expected = translate(`const K = 7u;${kernel("sum = K;")}`).code;
  for (const name of ['"k.wgsl"', "<k.wgsl>", "'k.wgsl';", "k.wgsl;", "k.wgsl // why"]) {
    const { code, includes } = translate(`#include ${name}\r\n${kernel("sum = K;")}`, {
      "k.wgsl": "\ufeffconst K = 7u; // é",
    });
    assert.deepEqual([code, includes], [expected, ["k.wgsl"]]);
  }
});

test("declarations are read once, also in a circle, and statements each time", () => {
  const files = {
    "main.wgsl": "oops",
    a: '#include "b"\n#include "main.wgsl"\nconst A = B;',
    b: `#include "a"\nconst B = 2u;${"const_assert 1<2;".repeat(999)}`,
    step: "sum += A;",
  };
  const source = `#include "a"\n${kernel('#include "step"\n#include "step"')}\n#include "b"`;
  assert.equal(translate(source, files).code.match(/sum \+=/g).length, 2);
});

test("errors and source maps have the included file's own places", () => {
  const source = `\n#include "a"\n${kernel("sum = f();")}`;
  assert.equal(
    errorOf(source, { a: "\n\nfn f() -> u32 { return oops; }" }),
    "undeclared-identifier a:3:24 main.wgsl:2",
  );
  assert.equal(errorOf(`${source}?`, { a: "\n\n" }), "invalid-character main.wgsl:6:2");
  assert.equal(errorOf(source), "include-not-found main.wgsl:2:10");
  assert.equal(errorOf("#include\n"), "invalid-directive main.wgsl:1:9");
  assert.match(errorOf(kernel("#include a"), { a: "#include a" }), /^limit-exceeded/);
  assert.equal(errorOf(`/*\n#include "a"\n*/ // #include "b"\n${kernel("")}`), "none");
  const { sourceMap } = translate(source, { a: "fn f() -> u32 { return sum * 3; }" });
  assert.deepEqual(sourceMap.sources.toSorted(), ["a", "main.wgsl"]);
});

test("a continue skips what is read after it, whichever file has it", () => {
  const files = { jump: "if sum > 1 { continue; }", declare: "let n = sum;" };
  const loop = (first: string, second: string) =>
    errorOf(kernel(`loop {\n${first}\n${second}\ncontinuing { break if n > 0; } }`), files);
  assert.equal(loop("#include declare", files.jump), "none");
  assert.match(loop("#include jump", files.declare), /^invalid-jump jump:1/);
});

test("the command finds includes, and lists them in its depfile", () => {
  const workspace = new Workspace({
    "a.wgsl": `#include <k.wgsl>\n${kernel("sum = K;")}`,
    "lib/k.wgsl": "const K = 7u;",
  });
  assert.equal(workspace.spirant("compile a.wgsl -I lib -o a.spv --depfile a.d").status, 0);
  assert.match(workspace.text("a.d"), /lib\/k\.wgsl/);
  workspace.write("lib/k.wgsl", "\nconst K = oops;");
  assert.match(workspace.spirant("check a.wgsl -I lib").stderr, /^lib\/k\.wgsl:2:11: error/);
});
