// The package as a new user gets it: in an empty folder, from a tarball or from git.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { rollup } from "rollup";
import * as vite from "vite";
import webpack from "webpack";
import { compile } from "../../src/api/index.js";
import { launchChromium, serveFolder } from "../support/chromium.js";
import { ROOT, Workspace } from "../support/command.js";
import { runtime } from "../support/references.js";

const SOURCE = `#version 450
layout(binding = 0) uniform Paint { vec3 tint; float alpha; };
layout(location = 0) out vec4 color;
void main() { color = vec4(tint, alpha); }`;
const OPTIONS = { from: "glsl", to: "spirv", stage: "fragment" } as const;
const WORDS = [...compile(SOURCE, OPTIONS).code];
const CALL = `compile(${JSON.stringify(SOURCE)}, ${JSON.stringify(OPTIONS)}).code`;

function succeed(workspace: Workspace, program: string, ...args: string[]) {
  const { status, stdout, stderr } = workspace.run(program, args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

function install(dependencies: Record<string, string>) {
  const manifest = JSON.stringify({ type: "module", dependencies });
  const workspace = new Workspace({ "package.json": manifest, "a.frag": SOURCE });
  succeed(workspace, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline");
  return workspace;
}

function evaluate(workspace: Workspace, script: string) {
  workspace.write("script.js", script);
  return JSON.parse(succeed(workspace, process.execPath, "script.js"));
}

function assertWorks(workspace: Workspace) {
  succeed(workspace, "npm", "exec", "--no", "--", "spirant", "compile", "a.frag", "-o", "a.spv");
  assert.deepEqual([...workspace.words("a.spv")], WORDS);
  const script = `import { compile } from "spirant"; console.log(JSON.stringify([...${CALL}]))`;
  assert.deepEqual(evaluate(workspace, script), WORDS);
}

const packed = new Workspace();
const printed = succeed(packed, "npm", "pack", "--ignore-scripts", "--silent", ROOT);
const tarball = `file:${packed.path(printed.trim().split("\n").at(-1))}`;
const user = install({ spirant: tarball });

test("the tarball's command and library work", () => assertWorks(user));

test("the package brings no other, and declares only what is public", () => {
  assert.deepEqual(
    readdirSync(user.path("node_modules")).filter((name) => !name.startsWith(".")),
    ["spirant"],
  );
  const folder = "node_modules/spirant/dist/types";
  const declared = user
    .list(folder)
    .map((name) => user.text(`${folder}/${name}`))
    .join("");
  assert.doesNotMatch(declared, /class (Instruction|Module|Diagnostics)\b/);
});

test("source maps lead to sources that ship", () => {
  for (const name of user
    .list("node_modules/spirant/dist")
    .filter((each) => each.endsWith(".map"))) {
    const path = user.path(`node_modules/spirant/dist/${name}`);
    for (const source of JSON.parse(readFileSync(path, "utf8")).sources)
      if (source.endsWith(".ts")) assert.ok(existsSync(join(dirname(path), source)), source);
  }
  user.write(
    "throws.js",
    `import { compile } from "spirant"; compile(1, ${JSON.stringify(OPTIONS)});`,
  );
  const { stderr } = user.run(process.execPath, ["--enable-source-maps", "throws.js"]);
  assert.match(stderr, /textOf .*spirant.src.api.options\.ts:\d+/);
});

const PROGRAM = `import { compile, disassemble, assemble } from "spirant";
  console.log(JSON.stringify([...assemble(disassemble(${CALL}, { rawIds: true }), { preserveNumericIds: true })].slice(5)));`;
const tool = (name: string) => join(ROOT, "node_modules/.bin", name);

const esbuild =
  (format: string, ...flags: string[]) =>
  () =>
    succeed(
      user,
      tool("esbuild"),
      "program.js",
      "--bundle",
      "--platform=node",
      `--format=${format}`,
      "--outfile=bundled/out.js",
      ...flags,
    );
const withRollup = (exportConditions: string[]) => async () => {
  const bundle = await rollup({
    input: user.path("program.js"),
    plugins: [nodeResolve({ exportConditions })],
  });
  await bundle.write({ file: user.path("bundled/out.js") });
};
const withVite = (conditions?: string[]) => () =>
  vite.build({
    root: user.folder,
    logLevel: "silent",
    ssr: { noExternal: true, resolve: { conditions } },
    build: {
      ssr: "program.js",
      outDir: "bundled",
      rolldownOptions: { output: { entryFileNames: "out.js" } },
    },
  });
const withWebpack = (resolve: object) => () =>
  promisify(webpack)({
    mode: "production",
    target: "node",
    optimization: { minimize: false },
    entry: user.path("program.js"),
    resolve,
    output: { path: user.path("bundled"), filename: "out.js" },
  });

const BUNDLERS: Record<string, [type: string, () => unknown]> = {
  esbuild: ["module", esbuild("esm")],
  "esbuild with a condition": ["module", esbuild("esm", "--conditions=production")],
  "esbuild with a condition, to CommonJS": ["commonjs", esbuild("cjs", "--conditions=production")],
  Rollup: ["module", withRollup([])],
  "Rollup with the condition node": ["module", withRollup(["node"])],
  Vite: ["module", withVite()],
  "Vite with the condition node alone": ["module", withVite(["node"])],
  webpack: ["commonjs", withWebpack({})],
  "webpack with the condition node alone": ["commonjs", withWebpack({ conditionNames: ["node"] })],
};

for (const [name, [type, bundle]] of Object.entries(BUNDLERS)) {
  test(`${name} bundles it for Node into one file that stands alone`, async () => {
    user.write("program.js", PROGRAM);
    rmSync(user.path("bundled"), { recursive: true, force: true });
    await bundle();
    const elsewhere = new Workspace({ "package.json": JSON.stringify({ type }) });
    assert.deepEqual(evaluate(elsewhere, user.text("bundled/out.js")), WORDS.slice(5));
  });
}

const OFFLINE = ["DO_NOT_TRACK=1", "BUN_ENABLE_CRASH_REPORTING=0", "DENO_NO_UPDATE_CHECK=1"];
const RUNTIMES = { bun: [], deno: ["run", "--allow-all"], node: [] };

for (const [name, flags] of Object.entries(RUNTIMES)) {
  test(`the library, and a batch with workers, run under ${name}`, () => {
    const run = (...args: string[]) =>
      succeed(user, "env", ...OFFLINE, "timeout", "60", runtime(name), ...flags, ...args);
    user.write("program.js", PROGRAM);
    assert.deepEqual(JSON.parse(run("program.js")), WORDS.slice(5));
    for (let i = 0; i < 20; i++) user.write(`many/${i}.frag`, SOURCE);
    // The second run finds the cache that the first has left.
    for (const folder of [`${name}-first`, `${name}-second`]) {
      run("node_modules/spirant/dist/cli.cjs", "compile", "many", "--out-dir", folder, "-j", "2");
      for (let i = 0; i < 20; i++)
        assert.deepEqual([...user.words(`${folder}/${i}.frag.spv`)], WORDS);
    }
  });
}

test("every entry point loads and has declarations", () => {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const names = Object.keys(exports)
    .filter((path) => exports[path].default)
    .map((path) => `spirant${path.slice(1)}`);
  const imports = names.map((name, i) => `import * as entry${i} from "${name}";\n`).join("");
  const counts = `[${names.map((_, i) => `Object.keys(entry${i}).length`)}]`;
  const exported = evaluate(user, `${imports}console.log(JSON.stringify(${counts}))`);
  assert.ok(exported.length > 5 && !exported.includes(0));
  assertTypeChecks({ "entries.ts": imports });
});

/** With no types of Node's, and with the package's declarations checked as well. */
function assertTypeChecks(files: Record<string, string>, forBundler = false) {
  for (const [name, text] of Object.entries(files)) user.write(name, text);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: forBundler ? "preserve" : "nodenext",
    types: [],
    skipLibCheck: forBundler,
  };
  user.write("tsconfig.json", JSON.stringify({ compilerOptions, files: Object.keys(files) }));
  succeed(user, process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"));
}

test("shader imports, the plugins and spirant/glslang have the right types", () => {
  const path = (name: string) => JSON.stringify(join(ROOT, "node_modules", name));
  const script = `
    import { build } from ${path("esbuild/lib/main.js")};
    import spirant from "spirant/esbuild";
    await build({ entryPoints: ["a.frag"], write: false, plugins: [spirant()] });
    console.log(0);`;
  evaluate(user, script);
  user.write(
    "original.d.ts",
    readFileSync(JSON.parse(path("@webgpu/glslang/dist/web-devel/glslang.d.ts"))),
  );
  const shaders = `
    /// <reference types="spirant/client" />
    import { writeBlock } from "spirant/reflection";
    import { code, type Paint, reflection } from "./a.frag";
    import * as unbuilt from "./unbuilt.vert";
    import { program } from "./a.frag?link=unbuilt.vert";
    import * as alone from "./a.frag?alone";
    const texts: string[] = [code, unbuilt.code, program.vertex.code, alone.code];
    const paint: Paint = { tint: [1, 0, 0], alpha: 1 };
    writeBlock(reflection.resources[0], paint);
    // @ts-expect-error
    const short: Paint = { tint: [1, 0], alpha: 1 };`;
  const standIns = `
    import type { Plugin as EsbuildPlugin } from ${path("esbuild/lib/main.js")};
    import type { Plugin as RollupPlugin } from ${path("rollup/dist/rollup.js")};
    import type { Plugin as VitePlugin } from ${path("vite/dist/node/index.js")};
    import forEsbuild from "spirant/esbuild";
    import forRollup from "spirant/rollup";
    import forVite from "spirant/vite";
    import glslang from "spirant/glslang";
    import type original from "./original.js";
    const plugins: [EsbuildPlugin, RollupPlugin, VitePlugin] = [forEsbuild(), forRollup(), forVite()];
    const alias: typeof original = glslang;`;
  assertTypeChecks({ "shaders.ts": shaders, "stand-ins.ts": standIns }, true);
});

test("spirant/glslang can be required, as the original is", () => {
  const script = `console.log(require("spirant/glslang")().compileGLSL(process.argv[1], "fragment").join())`;
  assert.equal(succeed(user, process.execPath, "-e", script, SOURCE).trim(), WORDS.join());
});

test("the bundles compile in Chromium, in a page and in a worker", async (t) => {
  const importing = (name: string) =>
    `const { compile } = await import("/node_modules/spirant/dist/${name}.js");`;
  user.write("worker.js", `${importing("glsl-to-spirv")} postMessage([...${CALL}]);`);
  const [browser, site] = await Promise.all([launchChromium(), serveFolder(user.folder)]);
  t.after(() => browser.close().then(site.close));
  const page = await browser.newPage();
  await page.goto(site.url);
  const inPage = `(async () => { ${importing("index")} return [...${CALL}]; })()`;
  assert.deepEqual(await page.evaluate(inPage), WORDS);
  const inWorker = `new Promise((resolve, reject) => Object.assign(
    new Worker("/worker.js", { type: "module" }),
    { onmessage: ({ data }) => resolve(data), onerror: reject }))`;
  assert.deepEqual(await page.evaluate(inWorker), WORDS);
});

test("it installs from a git URL, where it has to build itself", () => {
  const repository = new Workspace();
  const listed = succeed(repository, "git", "-C", ROOT, "ls-files", "-zco", "--exclude-standard");
  for (const name of listed.split("\0").filter(Boolean)) {
    cpSync(join(ROOT, name), repository.path(name));
  }
  succeed(repository, "git", "init", "-q");
  succeed(repository, "git", "add", "-A");
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  succeed(repository, "git", ...author, "commit", "-qm", "Snapshot");
  assertWorks(install({ spirant: `git+file://${repository.folder}` }));
});
