import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import ts from "typescript";
import { exactTests } from "../../scripts/rewrite/exact-tests.js";
import { rewriting } from "../../scripts/rewrite/plugin.js";
import { Workspace } from "../support/command.js";

/** Each type with values of it, and whether a test of one can be exact. */
const TYPES: [type: string, values: unknown[], isExact: boolean][] = [
  ["boolean", [true, false], true],
  ["boolean | undefined", [true, false, undefined], true],
  ["number[] | undefined", [[], undefined], true],
  ["number[] | null | undefined", [[], null, undefined], false],
  ["number[] | false", [[], false], false],
  ["number | undefined", [0, 1, NaN, undefined], false],
  ["string", ["", "a"], false],
  ["Iterable<string> | undefined", ["", [], undefined], false],
  ["{} | undefined", [0, {}, undefined], false],
  ["unknown", [0, 1, null, {}], false],
];

const USES = `[x ? 1 : 2, !x, x && 1, x || 1, (x && x) || 1, (x || x) ? 1 : 2, !(id(x) && [x][0]), x ?? 1]`;

test("exact tests give what plain ones do", async () => {
  const workspace = new Workspace();
  const functions = TYPES.map(
    ([type]) => `{ simple: (x: ${type}) => !x, uses: (x: ${type}) => ${USES} }`,
  );
  workspace.write("main.ts", `const id = <T>(x: T) => x;\nexport default [${functions}];`);
  const path = workspace.path("main.ts");
  const program = ts.createProgram([path], { strict: true, lib: ["lib.es2022.d.ts"], types: [] });

  async function load(files) {
    const { outputFiles } = await build({
      entryPoints: [path],
      bundle: true,
      write: false,
      format: "esm",
      plugins: [rewriting(program, exactTests(program.getTypeChecker(), new Set(files)))],
    });
    const url = `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`;
    return (await import(url)).default;
  }

  const plain = await load([]);
  const exact = await load([program.getSourceFile(path)]);
  TYPES.forEach(([type, values, isExact], i) => {
    assert.equal(String(exact[i].simple) !== String(plain[i].simple), isExact, type);
    for (const value of values) assert.deepEqual(exact[i].uses(value), plain[i].uses(value), type);
  });
});
