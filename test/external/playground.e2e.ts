// The playground in Chromium, served by its own command.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { launchChromium } from "../support/chromium.js";
import { COMMAND } from "../support/command.js";

const server = spawn(process.execPath, [COMMAND, "playground", "--port", "0"]);
const [url] = /http\S+/.exec(String(await once(server.stdout, "data")));
const browser = await launchChromium();
after(() => browser.close().then(() => server.kill()));

const SOLID = `#version 450
layout(binding = 0) uniform Frame { float unused; vec2 resolution; };
layout(location = 0) out vec4 color;
void main() {
  float green = step(0.25, gl_FragCoord.x / resolution.x) * step(gl_FragCoord.x, resolution.x);
  color = vec4(0.2, green, 0.6, 1.0);
}`;

async function open(t, fragment = "", viewport = { width: 1200, height: 700 }) {
  // With reduced motion the preview draws only when something changes.
  const context = await browser.newContext({ viewport, reducedMotion: "reduce" });
  const page = await context.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(url + fragment);
  await page.getByText(/^Compiled in [\d.]+ ms$/).waitFor();
  return page;
}

const pane = (page: Page, name: string) => page.getByRole("textbox", { name });

async function replaceSource(page: Page, text: string) {
  await pane(page, "Source").press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("every example compiles to every output, or is refused with a reason", async (t) => {
  const page = await open(t);
  const examples = await page.locator("#example option:enabled").allInnerTexts();
  const refused: string[] = [];
  for (const example of examples) {
    await page.selectOption("#example", example);
    assert.match(await page.innerText("#status"), /^Compiled/, example);
    for (const to of ["wgsl", "spirv", "listing", "glsl", "essl"]) {
      await page.selectOption("#to", to);
      if (await page.locator("#problems .error").count()) refused.push(`${example} to ${to}`);
    }
  }
  assert.equal(examples.length, 10);
  assert.deepEqual(refused, [
    "GLSL: skinning to essl",
    "GLSL: particles to essl",
    "GLSL: ray tracing to wgsl",
    "GLSL: ray tracing to essl",
  ]);
});

test("each key press compiles, and an error is underlined in place", async (t) => {
  const page = await open(t);
  await replaceSource(page, SOLID);
  assert.match(await page.innerText("#reflection"), /resolution\s+offset 8\s+vec2<f32>/);
  await page.keyboard.type(" float f = colr.x;");
  assert.equal(await page.innerText("#status"), "1 error");
  assert.equal(await page.innerText(".cm-lintRange-error"), "colr");
  await page.getByRole("button", { name: /did you mean 'color'/ }).press("Enter");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("o");
  assert.match(await page.innerText("#status"), /^Compiled/);
});

test("lines are linked both ways, in text and in SPIR-V", async (t) => {
  const page = await open(t, "", { width: 1200, height: 2000 });
  await replaceSource(page, SOLID);
  const linked = async (id: string) => (await page.locator(`${id} .linked`).allInnerTexts()).join();
  for (const [to, stepLine] of [
    ["wgsl", /step\(0\.25/],
    ["spirv", /OpExtInst .* Step/],
    ["listing", /ExtInst .*\(Step\)/],
  ] as const) {
    await page.selectOption("#to", to);
    await pane(page, "Source").getByText("0.6").click();
    assert.doesNotMatch(await linked("#output"), stepLine);
    await pane(page, "Source").getByText("0.25").click();
    assert.match(await linked("#output"), stepLine);
    await pane(page, "Source").getByText("450").click();
    await page.locator("#output .cm-line", { hasText: stepLine }).first().click();
    assert.match(await linked("#source"), /^\s*float green/);
  }
});

test("the preview draws the shader, with its resolution", async (t) => {
  const page = await open(t);
  await replaceSource(page, SOLID);
  const readCenter = `(async (png) => {
    const image = await createImageBitmap(await (await fetch("data:image/png;base64," + png)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return [0.1, 0.5].map((x) => context.getImageData(image.width * x, 20, 1, 1).data.join()).join(" ");
  })`;
  const expected = "51,0,153,255 51,255,153,255";
  let seen: string;
  for (let tries = 0; tries < 100 && seen !== expected; tries++) {
    const png = (await page.locator("#preview").screenshot()).toString("base64");
    seen = await page.evaluate(`${readCenter}("${png}")`);
  }
  assert.equal(seen, expected);
});

test("a link holds the state, and its text stays text", async (t) => {
  const page = await open(t);
  const source = `${SOLID}\n#error <img src=x onerror=alert(1)> é`;
  await page.selectOption("#to", "listing");
  await page.check("#optimize");
  await replaceSource(page, source);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#share");
  await page.getByText("Copied").waitFor();

  const other = await page.context().newPage();
  await other.goto(await page.evaluate("navigator.clipboard.readText()"));
  await other.getByRole("button", { name: /<img src=x onerror=alert\(1\)> é/ }).waitFor();
  assert.equal((await other.locator("#source .cm-line").allInnerTexts()).join("\n"), source);
  assert.deepEqual(
    [await other.inputValue("#to"), await other.isChecked("#optimize")],
    ["listing", true],
  );
});

test("a link of version 1 opens, and a bad link says why not", async (t) => {
  const page = await open(
    t,
    "#v1.eJwVykEKwyAQBdCryF8l4KZbV7lJETOKVDMyMzaQkLuXvvW7kYU7As6iDR7GCNBR5QuPvcZGyRAQpzE81GIhBGSJpdNh8OBhtdeLEHJsSh7KU9I_bYn7mEZuO1k-RXiOt9aLltfq8uHUWGhfVnc_eH7zBC3g",
  );
  assert.match(await pane(page, "Source").innerText(), /fn stored\(\)/);
  assert.equal(await page.inputValue("#from"), "wgsl");
  await page.goto(`${url}#v1.eJyrVkor`);
  await page.getByText("This link is damaged").waitFor();
  await page.goto(`${url}#v2.eJyrVkor`);
  await page.getByText("newer playground").waitFor();
});

test("it fits a phone, and Tab reaches every control", async (t) => {
  const page = await open(t, "", { width: 360, height: 740 });
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  const reached: string[] = [];
  for (let i = 0; i < 11; i++) {
    await page.keyboard.press("Tab");
    reached.push(
      await page.evaluate("document.activeElement.id || document.activeElement.ariaLabel"),
    );
  }
  const controls = "example share from stage dialect Source to optimize Output Reflection animate";
  assert.equal(reached.join(" "), controls);
});

test("the server has nothing but the page", async () => {
  assert.equal((await fetch(`${url}..%2fcommand.cjs`)).status, 404);
});
