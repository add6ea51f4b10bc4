// spirant.json, as the command and the plugin read it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { build } from "esbuild";
import { Projects } from "../../src/cli/project/index.js";
import { checkProject } from "../../src/cli/project/rules.js";
import { Reads } from "../../src/cli/reads.js";
import spirant from "../../src/plugin/esbuild.js";
import { ROOT, Workspace } from "../support/command.js";

const withProject = (project: object, files: Record<string, string> = {}) =>
  new Workspace({ "spirant.json": JSON.stringify(project), ...files });

function succeed(workspace: Workspace, args: string, input?: string) {
  const { status, stdout, stderr } = workspace.spirant(args, input);
  assert.equal(status, 0, stderr);
  return stdout;
}

const MANUAL = JSON.parse(
  /```json\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/editors.md"), "utf8"))[1],
);

test("overrides go by glob, a later one wins, and the nearest file alone counts", () => {
  const workspace = withProject(MANUAL, { "own/spirant.json": '\uFEFF{ "stage": "vertex" }' });
  const optionsFor = (name: string) => new Projects(new Reads()).optionsFor(workspace.path(name));
  const common = {
    includeDirs: [workspace.path("shaders/lib")],
    defines: { LIGHTS: 4 },
    to: ["spirv", "wgsl"],
  };
  assert.deepEqual(optionsFor("post/a/BLUR.HLSL"), {
    ...common,
    stage: "fragment",
    entryPoint: "PSMain",
  });
  assert.deepEqual(optionsFor("deep/er/a.frag"), {
    ...common,
    defines: { LIGHTS: 4, SHADOWS: true },
  });
  assert.deepEqual(optionsFor("legacy/a.frag"), common);
  assert.deepEqual(optionsFor("own/a.frag"), { stage: "vertex" });
});

const POST = {
  "post/blur.hlsl": '#include "tone.hlsli"\nfloat4 PSMain() : SV_Target { return TONE * LIGHTS; }',
  "shaders/lib/tone.hlsli": "#define TONE 0.25",
};

test("the command finds shaders by their stage, builds every target, and depends on the file", () => {
  const workspace = withProject(MANUAL, POST);
  succeed(workspace, "compile . --out-dir out --depfile all.d");
  assert.deepEqual(workspace.list("out"), ["post/blur.hlsl.spv", "post/blur.hlsl.wgsl"]);
  assert.match(
    workspace.text("all.d").replaceAll("\\\n", ""),
    /post\/blur.hlsl\s+spirant.json\s+shaders\/lib\/tone.hlsli/,
  );
  assert.match(
    succeed(workspace, "compile post/blur.hlsl --to wgsl -D LIGHTS=8 -O"),
    /vec4f\(2\.0\)/,
  );
  assert.equal(
    JSON.parse(succeed(workspace, "reflect post/blur.hlsl")).entryPoints[0].name,
    "PSMain",
  );
  succeed(workspace, "check - --file-name post/new.hlsl", POST["post/blur.hlsl"]);
});

test("check tries the project's targets, and standard output gets the first", () => {
  const workspace = withProject(
    { to: ["glsl", "essl"] },
    { "a.comp": "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}" },
  );
  assert.match(workspace.spirant("check a.comp").stderr, /WebGL 2 has no compute/);
  assert.match(succeed(workspace, "compile a.comp"), /^#version 4/);
});

const PAIR = {
  "a.vert":
    "#version 450\n#ifdef FIRST\nout float first;\n#endif\nout float second;\nvoid main() { first = 1.0; second = OWN; gl_Position = vec4(0); }",
  "a.frag":
    "#version 450\nin float second;\nlayout(location = 0) out float color;\nvoid main() { color = second * OWN; }",
};
const BY_STAGE = [
  { files: "*.vert", defines: { FIRST: true, OWN: 0.25 } },
  { files: "*.frag", defines: { OWN: 0.75 } },
];

test("linked stages each have their own macros, in the command and in the plugin", async () => {
  const workspace = withProject(
    { to: "wgsl", overrides: BY_STAGE },
    { ...PAIR, "main.js": 'export { default } from "./a.frag";' },
  );
  succeed(workspace, "compile . --out-dir out");
  const [vertex, fragment] = ["vert", "frag"].map((stage) => workspace.text(`out/a.${stage}.wgsl`));
  assert.match(vertex, /0\.25/);
  assert.match(fragment, /0\.75/);
  const locationIn = (code: string) => /@location\((\d)\) second/.exec(code)[1];
  assert.equal(locationIn(fragment), locationIn(vertex));
  const { outputFiles } = await build({
    entryPoints: [workspace.path("main.js")],
    bundle: true,
    write: false,
    plugins: [spirant({ declarations: false })],
  });
  assert.equal(locationIn(outputFiles[0].text), locationIn(vertex));
});

test("stages that could not agree are not linked", () => {
  const workspace = withProject(
    { overrides: [...BY_STAGE, { files: "*.vert", samplerBindingOffset: 8 }] },
    PAIR,
  );
  assert.match(
    workspace.spirant("compile a.frag --to wgsl").stderr,
    /different "samplerBindingOffset"/,
  );
});

test("a bad project file is named, with what is wrong", () => {
  const workspace = new Workspace({ ...PAIR, "spirant.json": "{ to: 1 }" });
  const { status, stderr } = workspace.spirant("check a.frag");
  assert.equal(status, 2);
  assert.match(stderr, /spirant\.json: .*JSON/);
});

test("the schema takes and refuses what the reader does", () => {
  const fitsSchema = new Ajv().compile(
    JSON.parse(readFileSync(join(ROOT, "dist/schema.json"), "utf8")),
  );
  const good = [
    MANUAL,
    { approximate: true, optimize: "size", to: "msl" },
    { approximate: ["point-size"], pushConstants: { group: 0, binding: 1 } },
  ];
  const bad = [
    { stage: "pixel" },
    { to: [] },
    { define: {} },
    { include: "lib" },
    { strip: 1 },
    { overrides: [{}] },
    { overrides: [{ files: "*", overrides: [] }] },
  ];
  for (const project of good)
    assert.ok(fitsSchema(project) && checkProject(project) === undefined, JSON.stringify(project));
  for (const project of bad) {
    assert.ok(!fitsSchema(project), JSON.stringify(project));
    assert.throws(() => checkProject(project), TypeError);
  }
});
