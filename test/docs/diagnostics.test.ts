// Holds docs/diagnostics.md to the compiler: it has every code, and each example does as it says.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as spirant from "../../src/api/index.js";
import { stageOfFileName } from "../../src/base/stage.js";
import { APPROXIMATIONS } from "../../src/base/approximations.js";
import { inputLanguageOf } from "../../src/cli/languages.js";
import { optionsOfQuery } from "../../src/plugin/queries.js";
import { ROOT } from "../support/command.js";

const page = readFileSync(join(ROOT, "docs/diagnostics.md"), "utf8");
const [, MODULE] = /```spvasm\n([^]*?)```/.exec(page);
const examples = Array.from(
  page.matchAll(/^### (.*)\n\n.+\n\n```diff\n([^]*?)^```/gm),
  ([, code, diff]) => {
    const without = (sign: string) =>
      diff.replace(new RegExp(`^\\${sign}.*\n`, "gm"), "").replace(/^./gm, "");
    return { code, bad: without("+"), good: without("-") };
  },
);

function codesOf(run: () => unknown): string[] {
  try {
    const result = run();
    const results = Array.isArray(result)
      ? [{ warnings: result }]
      : [result, result.vertex, result.fragment];
    return results.flatMap((each) => each?.warnings ?? []).map(({ code }) => code);
  } catch (error) {
    if (!(error instanceof spirant.ShaderError)) throw error;
    return error.diagnostics.map(({ code }) => code);
  }
}

function runSource(text: string) {
  const parts = text
    .split(/^\/\/ /m)
    .slice(1)
    .map((part) => part.split(/(?<=^.*)\n/));
  const words = parts[0][0].split(" ").slice(1);
  const given = optionsOfQuery(words.filter((word) => word !== "linkModules").join("&"));
  const files = parts.map(([head, body = ""]) => {
    const [fileName] = head.split(" ");
    const isVulkan = inputLanguageOf(fileName) === "glsl" && given.dialect !== "webgl";
    return {
      fileName,
      source: isVulkan && !body.includes("#version") ? `#version 450\n${body}` : body,
    };
  });
  const [{ fileName, source }] = files;
  const include = (name: string) => files.find((file) => file.fileName === name);
  const options = { ...given, from: inputLanguageOf(fileName), include };
  if (words.includes("linkModules")) {
    const compiled = files.map(({ fileName, source }) =>
      spirant.compile(source, { ...options, fileName, to: "spirv" }),
    );
    return spirant.linkModules(compiled.map(({ code }) => code));
  }
  const stages = files.filter((file) => stageOfFileName(file.fileName));
  if (stages.length > 1)
    return spirant.link(
      Object.fromEntries(stages.map((file) => [stageOfFileName(file.fileName), file])),
      options,
    );
  return (given.to ? spirant.compile : spirant.check)(source, { ...options, fileName });
}

/** The good lines are the module's own, and the others take their place. */
function runAssembly(text: string, good: string) {
  const [[head, lines], [, own]] = [text, good].map((each) => each.split(/(?<=^.*)\n/));
  assert.ok(MODULE.includes(own));
  const [, name, ...words] = head.split(" ");
  const module = spirant.assemble(MODULE.replace(own, lines));
  const options = optionsOfQuery(words.join("&"));
  return name === "assemble"
    ? module
    : spirant[name](name === "linkModules" ? [module] : module, options);
}

for (const { code, bad, good } of examples) {
  test(`the example of ${code} gives it, and its fix gives nothing`, () => {
    const run = (text: string) =>
      codesOf(() => (text.startsWith(";") ? runAssembly(text, good) : runSource(text)));
    assert.deepEqual([run(bad)[0], run(good)], [code, []]);
  });
}

/** A code is the first argument of a function that reports, or follows the file's name. */
const REPORTED =
  /\b(?:fail|failCall|error|warn|warning|tolerate|refuse\w*|invalid|stop|step|problem|aboutFile|withNote)\(\s*(?:(?!variable)[\w.]+,\s*)?"([a-z]+(?:-[a-z\d]+)*)",|\bcode(?::| =) "([a-z-]+)"/g;

test("the page has each code of the source once, and no other", () => {
  const source = readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readFileSync(join(ROOT, "src", name), "utf8"))
    .join("");
  const listed = [
    ...examples.map(({ code }) => code),
    ...Array.from(page.matchAll(/^\| `(.*?)`/gm), ([, code]) => code),
  ];
  const reported = new Set(
    Array.from(source.matchAll(REPORTED), ([, called, named]) => called ?? named),
  );
  assert.deepEqual(
    [...reported].filter((code) => !listed.includes(code) && !APPROXIMATIONS.includes(code)),
    [],
  );
  assert.deepEqual(
    listed.filter((code, i) => !source.includes(`"${code}"`) || listed.indexOf(code) < i),
    [],
  );
  assert.equal(page.match(/^### /gm).length, examples.length);
});
