// The packed extension in code-server, in Chromium. It is too heavy for CI, so `npm run test:vscode`
// runs it. With SCREENSHOT=docs/editors.png it also takes the manual's picture.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { launchChromium } from "../support/chromium.js";
import { ROOT, Workspace } from "../support/command.js";
import { codeServer } from "../support/references.js";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.wordWrap": "on",
  "editor.scrollBeyondLastLine": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
};

async function startCodeServer(workspace: Workspace) {
  workspace.write("data/User/settings.json", JSON.stringify(SETTINGS));
  const own = [
    "--config",
    workspace.path("config.yaml"),
    "--user-data-dir",
    workspace.path("data"),
    "--extensions-dir",
    workspace.path("extensions"),
  ];
  const installed = workspace.run(codeServer(), [
    ...own,
    "--install-extension",
    join(ROOT, "editors/vscode/spirant.vsix"),
  ]);
  assert.equal(installed.status, 0, installed.stdout + installed.stderr);
  const flags =
    "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust";
  // An empty gallery keeps it from asking any marketplace.
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: "{}",
    PATH: `${dirname(codeServer())}:${process.env.PATH}`,
  };
  const server = spawn(codeServer(), [...own, ...flags.split(" ")], { env, detached: true });
  const url = await new Promise<string>((listening, failed) => {
    server.stdout.on("data", (data) => {
      const found = /listening on (http:\S+)/.exec(String(data));
      if (found) listening(found[1]);
    });
    server.on("exit", (status) => failed(new Error(`code-server ended with ${status}`)));
  });
  return { url, stop: () => process.kill(-server.pid) };
}

test("the extension checks, completes, explains and translates", async (t) => {
  const workspace = new Workspace();
  for (const name of ["lit.frag", "lib"])
    cpSync(join(ROOT, "examples", name), workspace.path(`shaders/${name}`), { recursive: true });
  const server = await startCodeServer(workspace);
  t.after(server.stop);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 720 } });
  page.setDefaultTimeout(60_000);
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(`${server.url}?folder=${workspace.path("shaders")}`);

  const { keyboard } = page;
  async function choose(text: string, row = text) {
    await keyboard.type(text);
    await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await keyboard.press("Enter");
  }
  async function command(name: string) {
    await keyboard.press("F1");
    await page.locator(".quick-input-widget input").waitFor();
    await choose(name);
  }
  const [source, output] = [0, 1].map((i) => page.locator(".editor-group-container").nth(i));

  await page.getByRole("treeitem", { name: "lit.frag" }).dblclick();
  await source.locator(".view-line", { hasText: "#version" }).waitFor();
  await command("View: Toggle Primary Side Bar Visibility");
  await source.locator(".view-line", { hasText: "#version" }).click();

  // A slip is marked, and its quick fix mends it.
  await keyboard.press("Control+End");
  await keyboard.insertText("vec3 probe(vec3 v) { return normalise(v); }");
  await source.locator(".squiggly-error").waitFor();
  await keyboard.press("F8");
  await source.locator(".marker-widget", { hasText: "did you mean 'normalize'?" }).waitFor();
  await keyboard.press("Escape");
  await command("Auto Fix");
  await source.locator(".view-line", { hasText: "normalize(v)" }).waitFor();
  await source.locator(".squiggly-error").waitFor({ state: "detached" });

  await command("Spirant: Show Output Beside");
  await page.getByPlaceholder("The target").waitFor();
  await choose("wgsl");
  await output.locator(".view-line", { hasText: "viewProjection" }).first().waitFor();

  // Members are offered in a line that does not parse, and the output follows the text.
  await keyboard.press("Control+End");
  await keyboard.type(" float f() { return camera.", { delay: 30 });
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "viewProjection" }).waitFor();
  await output.locator(".view-line", { hasText: "error" }).first().waitFor();
  await keyboard.press("Escape");
  await command("File: Revert File");
  await output.locator(".view-line", { hasText: "viewProjection" }).first().waitFor();

  await keyboard.press("Control+Home");
  await keyboard.press("Control+End");
  // Playwright's own hover would scroll the editor's insides.
  const word = source.getByText("alphaCutoff", { exact: true }).last();
  await source.locator(".view-line", { hasText: "discard" }).waitFor();
  const { x, y, width, height } = await word.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.locator(".monaco-hover", { hasText: /offset \d+, size \d+ bytes/ }).waitFor();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
});
