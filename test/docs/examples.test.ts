// Runs the manual's examples. In a script, the comment after a `console.log` is what it prints.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { ROOT, Workspace } from "../support/command.js";
import { FRAGMENT, VERTEX } from "../support/pairs.js";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const textOf = (page: string) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page: string, language: string) =>
  Array.from(
    textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")),
    ([, code]) => code,
  );

for (const page of PAGES) {
  // The others import a shader, and so need a bundler.
  const scripts = blocksOf(page, "js").filter((code) => !code.includes('from "./'));
  scripts.forEach((code, i) => {
    test(`script ${i + 1} of ${page}`, () => {
      const { status, stdout, stderr } = spawnSync(process.execPath, ["--input-type=module"], {
        cwd: ROOT,
        input: code,
        encoding: "utf8",
      });
      assert.equal(status, 0, stderr);
      assert.equal(
        stdout,
        Array.from(
          code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g),
          ([, printed]) => printed,
        ).join(""),
      );
    });
  });

  const commands = blocksOf(page, "sh")
    .join("")
    .match(/^spirant .*/gm);
  if (commands) {
    test(`the commands of ${page}`, () => {
      const workspace = new Workspace();
      for (const folder of [".", "examples"])
        cpSync(join(ROOT, "examples"), workspace.path(folder), { recursive: true });
      workspace.write("shaders/blur.comp", workspace.text("blur.comp"));
      workspace.write("quad.vert", VERTEX);
      workspace.write("blur.frag", FRAGMENT);
      workspace.spirant("compile lit.frag -o lit.spv");
      for (const command of commands) {
        const { status, stderr } = workspace.spirant(command.slice("spirant ".length));
        assert.equal(status, 0, `${command}\n${stderr}`);
      }
    });
  }
}

test("the README's shader gives the output that stands under it", () => {
  const [[source], [output]] = ["glsl", "wgsl"].map((language) => blocksOf("README.md", language));
  assert.equal(compile(source, { from: "glsl", to: "wgsl", stage: "fragment" }).code, output);
});

test("links lead to files and headings that exist", () => {
  for (const page of PAGES) {
    for (const [, path, anchor] of textOf(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${target}`);
      const anchors = () =>
        textOf(target)
          .match(/^#+ .*/gm)
          .map((heading) =>
            heading
              .toLowerCase()
              .replace(/^#+ |[^\w -]/g, "")
              .replaceAll(" ", "-"),
          );
      assert.ok(!anchor || anchors().includes(anchor), `${page}: ${target}#${anchor}`);
    }
  }
});
