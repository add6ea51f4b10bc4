// Vite's dev server and its build, with the built plugin, in Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import spirant from "spirant/vite";
import { build, createServer } from "vite";
import { launchChromium, serveFolder } from "../support/chromium.js";
import { Workspace } from "../support/command.js";
import { FRAGMENT, VERTEX } from "../support/pairs.js";

const browser = await launchChromium();
after(() => browser.close());

const shader = (header: string) => `#version 450
#include "${header}"
layout(local_size_x = SIZE) in;
void main() {}`;

const FILES = {
  "index.html": `<p></p><script type="module" src="/main.js"></script>`,
  "main.js": `
    import * as first from "./a.comp";
    function show(shader) {
      if (shader) document.querySelector("p").textContent = "size " + shader.reflection.entryPoints[0].workgroupSize[0];
    }
    show(first);
    import.meta.hot?.accept("./a.comp", show);`,
  "a.comp": shader("lib/size.glsl"),
  "lib/size.glsl": "#define SIZE 11",
};

async function openDevServer(t, workspace: Workspace, config = {}) {
  const server = await createServer({
    root: workspace.folder,
    logLevel: "silent",
    plugins: [spirant()],
    ...config,
    // Chokidar drops a second change that comes within 50 ms, which only a test can manage.
    server: {
      host: "127.0.0.1",
      port: 0,
      watch: { awaitWriteFinish: { stabilityThreshold: 100 } },
    },
  });
  const page = await browser.newPage();
  t.after(() => page.close().then(() => server.close()));
  await server.listen();
  const connected = page.waitForEvent("console", (line) => line.text().includes("connected"));
  await page.goto(server.resolvedUrls.local[0]);
  await connected;
  return page;
}

test("a changed include is hot-reloaded, and an error shows in the overlay", async (t) => {
  const workspace = new Workspace(FILES);
  const page = await openDevServer(t, workspace);
  await page.getByText("size 11").waitFor();
  await page.evaluate("window.notReloaded = true");

  workspace.write("lib/size.glsl", "#define SIZE 22");
  await page.getByText("size 22").waitFor();

  workspace.write("lib/size.glsl", "#define SIZE 22\nfloat f = oops; // <b>text</b>");
  const overlay = page.locator("vite-error-overlay");
  assert.match(await overlay.locator(".file").innerText(), /lib\/size\.glsl:2:10/);
  assert.match(await overlay.locator(".frame").innerText(), /oops; \/\/ <b>text<\/b>\n.*\^{4}/);

  workspace.write("lib/size.glsl", "#define SIZE 33");
  await page.getByText("size 33").waitFor();
  assert.equal(await overlay.count(), 0);
  assert.equal(await page.evaluate("window.notReloaded"), true);
});

test("a shader that starts broken recovers when its include appears and is mended", async (t) => {
  const workspace = new Workspace({ ...FILES, "a.comp": shader("later.glsl") });
  const page = await openDevServer(t, workspace);
  const overlay = page.locator("vite-error-overlay");
  await overlay.locator(".message", { hasText: "later.glsl" }).waitFor();
  workspace.write("later.glsl", "float f = oops;");
  await overlay.locator(".message", { hasText: "oops" }).waitFor();
  workspace.write("later.glsl", "#define SIZE 44");
  await page.getByText("size 44").waitFor();
});

const showingMembers = (specifier: string) => `
  import * as first from "${specifier}";
  function show(shader) {
    const members = shader?.reflection.resources[0].type.members.map(({ name }) => name);
    if (members) document.querySelector("p").textContent = members.join() + ".";
  }
  show(first);
  import.meta.hot?.accept("${specifier}", show);`;

const PARTNERS = {
  "./fx/a.frag": "fx/a.vert",
  "./fx/a.frag?link=../lib/quad.vert": "lib/quad.vert",
};

for (const [specifier, partner] of Object.entries(PARTNERS)) {
  test(`${specifier} waits for its partner, and is hot-reloaded with it`, async (t) => {
    const workspace = new Workspace({
      ...FILES,
      "main.js": showingMembers(specifier),
      "fx/a.frag": FRAGMENT,
    });
    const page = await openDevServer(t, workspace);
    await page.locator("vite-error-overlay").waitFor({ state: "attached" });
    const connected = page.waitForEvent("console", (line) => line.text().includes("connected"));
    workspace.write(partner, VERTEX);
    await page.getByText("offset,paint.").waitFor();
    await connected;
    await page.evaluate("window.notReloaded = true");
    workspace.write(partner, `uniform mat4 first;\n${VERTEX}`);
    await page.getByText("first,offset,paint.").waitFor();
    workspace.write("fx/a.frag", `${FRAGMENT}\nuniform float last;`);
    await page.getByText("first,offset,paint,last.").waitFor();
    assert.equal(await page.evaluate("window.notReloaded"), true);
  });
}

test("both stages of a pair are hot-reloaded when one changes", async (t) => {
  const main = `import "./a.vert"; import.meta.hot.accept("./a.vert", () => {});${showingMembers("./a.frag")}`;
  const workspace = new Workspace({
    ...FILES,
    "main.js": main,
    "a.vert": VERTEX,
    "a.frag": FRAGMENT,
  });
  const page = await openDevServer(t, workspace);
  await page.getByText("offset,paint.").waitFor();
  await page.evaluate("window.notReloaded = true");
  workspace.write("a.vert", `uniform mat4 first;\n${VERTEX}`);
  await page.getByText("first,offset,paint.").waitFor();
  assert.equal(await page.evaluate("window.notReloaded"), true);
});

test("a request cannot name a partner that the project does not import", async (t) => {
  const outside = new Workspace({ "private.vert": "hidden words" });
  const page = await openDevServer(t, new Workspace({ ...FILES, "b.frag": FRAGMENT }));
  const path = outside.path("private.vert");
  for (const query of [
    `link=${path}`,
    `spirant=${Buffer.from(`link=${path}`).toString("hex")}`,
    `shadertoy.common=${path}`,
  ]) {
    const response = await fetch(`${page.url()}b.frag?import&${query}`);
    assert.doesNotMatch(await response.text(), /hidden/);
  }
});

const DEPENDENCY = {
  "main.js": `import { size } from "kit"; document.querySelector("p").textContent = "size " + size;`,
  "node_modules/kit/package.json": `{ "name": "kit", "version": "1.0.0", "type": "module", "main": "index.js" }`,
  "node_modules/kit/index.js": `import { reflection as a } from "./k.comp";
    import { reflection as b } from "./k.comp?defines.SIZE=1";
    export const size = a.entryPoints[0].workgroupSize[0] + b.entryPoints[0].workgroupSize[0];`,
  "node_modules/kit/k.comp": shader("k.glsl"),
  "node_modules/kit/k.glsl": "#ifndef SIZE\n#define SIZE 10\n#endif",
};

const WORKER = {
  "main.js": `const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => (document.querySelector("p").textContent = "size " + data);`,
  "worker.js": `import { reflection } from "./a.comp"; postMessage(reflection.entryPoints[0].workgroupSize[0]);`,
};

const PROJECTS = {
  "a worker": [WORKER],
  "a worker that was given the plugin by hand": [
    WORKER,
    { worker: { plugins: () => [spirant()] } },
  ],
  "a dependency": [DEPENDENCY],
  "a dependency that is not bundled": [DEPENDENCY, { optimizeDeps: { exclude: ["kit"] } }],
  "a project whose assetsInclude has it": [{}, { assetsInclude: ["**/*.comp"] }],
  "a project that includes by an alias": [
    { "a.comp": shader("@/size.glsl") },
    { resolve: { alias: { "@": "/lib" } } },
  ],
  "a project that includes from the root": [{ "a.comp": shader("/lib/size.glsl") }],
};

for (const [name, [files, config]] of Object.entries(PROJECTS)) {
  test(`a shader works in ${name}, served and built`, async (t) => {
    const workspace = new Workspace({ ...FILES, ...files });
    const page = await openDevServer(t, workspace, config);
    await page.getByText("size 11").waitFor({ timeout: 10_000 });
    await build({ root: workspace.folder, logLevel: "silent", plugins: [spirant()], ...config });
    const site = await serveFolder(workspace.path("dist"));
    t.after(site.close);
    await page.goto(site.url);
    await page.getByText("size 11").waitFor({ timeout: 10_000 });
  });
}

test("a request cannot have an asset read from outside the project", async (t) => {
  const outside = new Workspace({ "private.comp": "hidden words" });
  const page = await openDevServer(t, new Workspace(FILES), { assetsInclude: ["**/*.comp"] });
  const response = await fetch(`${page.url()}@fs${outside.path("private.comp")}?import`);
  assert.doesNotMatch(await response.text(), /hidden/);
});

test("a built page runs without the compiler", async (t) => {
  const workspace = new Workspace(FILES);
  await build({ root: workspace.folder, logLevel: "silent", plugins: [spirant()] });
  const sizes = workspace.list("dist").map((name) => workspace.text(`dist/${name}`).length);
  assert.ok(Math.max(...sizes) < 5000);
  const site = await serveFolder(workspace.path("dist"));
  t.after(site.close);
  const page = await browser.newPage();
  await page.goto(site.url);
  assert.equal(await page.locator("p").innerText(), "size 11");
});
