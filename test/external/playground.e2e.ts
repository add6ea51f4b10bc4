// The playground's editors, choices, files and history.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { drop, eventually, open, pane, paste, textOf, url } from "../support/playground.js";

const SOLID = `#version 450
layout(binding = 0) uniform Frame { float unused; vec2 resolution; };
layout(location = 0) out vec4 color;
void main() {
  float green = step(0.25, gl_FragCoord.x / resolution.x) * step(gl_FragCoord.x, resolution.x);
  color = vec4(0.2, green, 0.6, 1.0);
}`;

/** Made by version 0.1.0. */
const STORED =
  "#v1.eJwVykEKwyAQBdCryF8l4KZbV7lJETOKVDMyMzaQkLuXvvW7kYU7As6iDR7GCNBR5QuPvcZGyRAQpzE81GIhBGSJpdNh8OBhtdeLEHJsSh7KU9I_bYn7mEZuO1k-RXiOt9aLltfq8uHUWGhfVnc_eH7zBC3g";

test("every example compiles to every output, or is refused with a reason", async (t) => {
  const page = await open(t);
  const examples = await page.locator("#example option:enabled").allInnerTexts();
  const refused: string[] = [];
  for (const example of examples) {
    await page.selectOption("#example", example);
    assert.match(await page.innerText("#status"), /^Compiled/, example);
    for (const to of ["wgsl", "spirv", "listing", "glsl", "essl", "hlsl", "msl"]) {
      await page.selectOption("#to", to);
      if (await page.locator("#problems .error").count()) refused.push(`${example} to ${to}`);
    }
  }
  assert.equal(examples.length, 10);
  await page.getByText("The preview needs WebGPU").waitFor();
  assert.deepEqual(refused, [
    "GLSL: skinning to essl",
    "GLSL: particles to essl",
    "GLSL: ray tracing to wgsl",
    "GLSL: ray tracing to essl",

    "GLSL: ray tracing to msl",
  ]);
});

test("each key press compiles, and an error is underlined in place", async (t) => {
  const page = await open(t);
  await paste(page, SOLID);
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
  const page = await open(t, "", { viewport: { width: 1200, height: 3000 } });
  await paste(
    page,
    SOLID.replace(
      "  color =",
      "  switch (int(unused)) { case 1: discard; case 2: green++; }\n  color =",
    ),
  );
  await page.check("#optimize");
  const linked = async (id: string) => (await page.locator(`${id} .linked`).allInnerTexts()).join();
  for (const [to, stepLine] of [
    ["wgsl", /step\(0\.25/],
    ["spirv", /OpExtInst .* Step/],
    ["listing", /ExtInst .*\(Step\)/],
  ] as const) {
    await page.selectOption("#to", to);
    await pane(page, "Source").getByText("0.6").click();
    assert.doesNotMatch(await linked("#output"), stepLine);
    if (to !== "wgsl")
      assert.match(
        await linked("#output"),
        /^[^,]*CompositeConstruct[^,]*,[^,]*Store[^,]*(,\s*(Op)?Return)?$/,
      );
    await pane(page, "Source").getByText("0.25").click();
    assert.match(await linked("#output"), stepLine);
    await pane(page, "Source").getByText("450").click();
    await page.locator("#output .cm-line", { hasText: stepLine }).first().click();
    assert.match(await linked("#source"), /^\s*float green/);
  }
});

test("a link holds the state, and its text stays text", async (t) => {
  const page = await open(t);
  const source = `${SOLID}\n#error <img src=x onerror=alert(1)> é`;
  await page.selectOption("#to", "listing");
  await page.check("#optimize");
  await paste(page, source);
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
  const page = await open(t, STORED);
  assert.match(await pane(page, "Source").innerText(), /fn stored\(\)/);
  assert.equal(await page.inputValue("#from"), "wgsl");
  await page.goto(`${url}#v1.eJyrVkor`);
  await page.getByText("This link is damaged").waitFor();
  await page.goto(`${url}#v2.eJyrVkor`);
  await page.getByText("newer playground").waitFor();
});

test("it fits a phone, a finger fits every control, and Tab reaches them all", async (t) => {
  const page = await open(t, "", {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    hasGpu: true,
  });
  const reached: string[] = [];
  for (let i = 0; i < 19; i++) {
    await page.keyboard.press("Tab");
    reached.push(
      await page.evaluate("document.activeElement.id || document.activeElement.ariaLabel"),
    );
  }
  assert.equal(
    reached.join(" "),
    "example new open share from stage dialect Source to optimize show-options copy save Output " +
      "reflection-tab reflection-panel animate restart enlarge",
  );
  await page.selectOption("#example", "GLSL: lighting");
  await page.tap("#show-options");
  await page.tap("#uniforms-tab");
  await page.getByLabel("material.roughness slider").waitFor();
  const small = await page.locator(":is(button, select, input):visible").evaluateAll((all) =>
    all
      .filter((each) => {
        const { width, height } = (each.closest("label") ?? each).getBoundingClientRect();
        return Math.min(width, height) < 44;
      })
      .map((each) => each.outerHTML),
  );
  assert.deepEqual(small, []);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
});

const HLSL = `struct Corner { float4 at : SV_Position; float2 uv : TEXCOORD0; };
cbuffer Frame : register(b0) { float gain; };
RWStructuredBuffer<float> sums : register(u1);
Corner corner(float2 p) { Corner c = { float4(p, 0, 1), p }; return c; }
Corner VSMain(float2 p : POSITION) { return corner(p); }
float4 PSMain(Corner c) : SV_Target { return c.uv.xyxy * gain; }
[numthreads(8, 1, 1)] void Sum() { sums[0] = 1; }`;

const WGSL = `@vertex fn corner() -> @builtin(position) vec4f { return vec4f(7); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(9); }`;

test("entry points are offered, and the likeliest is chosen", async (t) => {
  const page = await open(t);
  await paste(page, HLSL);
  assert.match(await textOf(page, "output"), /@fragment\nfn PSMain/);
  assert.deepEqual(await page.locator("#entry option").allInnerTexts(), [
    "VSMain",
    "PSMain",
    "Sum",
    "corner",
  ]);
  await page.selectOption("#entry", "Sum");
  assert.match(await textOf(page, "output"), /@compute/);
  await page.selectOption("#stage", "vertex");
  assert.match(await textOf(page, "output"), /@vertex\nfn VSMain/);

  await paste(page, WGSL);
  assert.match(await textOf(page, "output"), /fn corner[^]*fn paint/);
  await page.selectOption("#to", "essl");
  assert.match(await textOf(page, "output"), /#version 300 es[^]*9\.0/);
  await page.selectOption("#entry", "corner");
  assert.match(await textOf(page, "output"), /gl_Position/);
});

test("the language, the stage and the dialect of what is pasted are recognised", async (t) => {
  const page = await open(t);
  await page.selectOption("#to", "spirv");
  for (const [source, expected] of [
    [
      "#define float3 vec3\nvoid mainImage(out vec4 c, vec2 p) { c = p.xyxy; }",
      "glsl fragment shadertoy",
    ],
    [
      "// @vertex fn a(), cbuffer\nattribute vec4 p; void main() { gl_Position = p; }",
      "glsl vertex auto",
    ],
    ["#version 330\nuniform vec4 k; out vec4 c; void main() { c = k; }", "glsl fragment opengl"],
    ["#version 450\nlayout(local_size_x = 4) in; void main() {}", "glsl compute auto"],
    ["void Move(out float4 p : SV_POSITION) { p = 1; }", "hlsl vertex auto"],
    ["@compute @workgroup_size(1) fn go() {}", "wgsl compute auto"],
    [readFileSync("examples/gradient.spvasm", "utf8"), "spirv fragment auto"],
  ]) {
    await paste(page, source);
    const seen = await Promise.all(
      ["#from", "#stage", "#dialect"].map((id) => page.inputValue(id)),
    );
    assert.equal(seen.join(" "), expected);
    assert.match(await page.innerText("#status"), /^Compiled/, source);
  }
});

test("options reach the compiler and the link, and a remedy takes one click", async (t) => {
  const page = await open(t);
  await paste(page, "attribute vec4 p;\nvoid main() { gl_Position = p; gl_PointSize = SIZE; }");
  await page.click("#show-options");
  await page.getByLabel("Macros").fill("-DSIZE=3.0 OTHER");
  await page.getByRole("button", { name: "Allow point-size" }).click();
  assert.equal(await page.getByLabel("point-size").isChecked(), true);
  await page.selectOption("#keepConventions", "canvas");
  assert.match(await textOf(page, "output"), /\* 0\.5/);
  await page.selectOption("#to", "glsl");
  await page.selectOption("#glslVersion", "330");
  assert.match(await textOf(page, "output"), /^#version 330/);
  await page.selectOption("#to", "essl");
  assert.match(await textOf(page, "output"), /^#version 300 es/);
  await page.selectOption("#to", "spirv");
  await page.selectOption("#target", "vulkan1.2");
  await page.reload();
  await page.getByText("Version: 1.5").waitFor();

  await paste(page, "varying vec2 uv; void main() { gl_FragColor = uv.xyxy; }");
  await page.getByRole("button", { name: "Add precision highp float;", exact: true }).click();
  assert.match(await page.innerText("#status"), /^Compiled/);
  await paste(page, "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p.xyx); }");
  await page.getByRole("button", { name: "Make iChannel1 a samplerCube" }).click();
  assert.match(await page.innerText("#reflection"), /iChannel1.*cube/);
});

test("Undo, an example, Back and a quick reload lose no work", async (t) => {
  const page = await open(t, STORED);
  const stored = await textOf(page, "source");
  await pane(page, "Source").press("ControlOrMeta+z");
  await page.waitForTimeout(600);
  assert.deepEqual([await textOf(page, "source"), page.url()], [stored, url + STORED]);

  const hasLine = async () => (await textOf(page, "source")).startsWith("//1");
  // With the clock stopped, the address cannot follow in time.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.keyboard.insertText("//1\n");
  await page.reload();
  await eventually(hasLine, true);
  await pane(page, "Source").press("ControlOrMeta+End");
  await page.keyboard.insertText("//2");
  await page.selectOption("#example", "HLSL: cells");
  assert.equal(await hasLine(), false);
  await page.goBack();
  await eventually(() => textOf(page, "source"), `//1\n${stored}//2`);
  await page.goForward();
  await eventually(() => page.inputValue("#example"), "HLSL: cells");
});

test("a damaged link stays in the address, and in the history after an edit", async (t) => {
  const damaged = STORED.slice(0, -9);
  const page = await open(t, damaged);
  await page.waitForTimeout(600);
  assert.equal(page.url(), url + damaged);
  await paste(page, SOLID);
  await eventually(async () => page.url().length > (url + damaged).length, true);
  await page.goBack();
  await page.getByText("This link is damaged").waitFor();
  assert.equal(page.url(), url + damaged);
});

test("a failed compile leaves no old output or picture, and is spoken", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  await page.selectOption("#example", "GLSL: particles");
  await page.selectOption("#to", "essl");
  assert.match(await textOf(page, "output"), /^The output appears here/);
  await paste(page, SOLID);
  await page.locator("#preview").waitFor();
  await page.keyboard.insertText(" oops");
  assert.deepEqual(
    [
      await page.innerText("#reflection"),
      await page.isVisible("#preview"),
      await page.isEnabled("#save"),
    ],
    ["", false, false],
  );
  await page
    .getByRole("status")
    .getByText(/^7:\d+ error: /)
    .waitFor({ state: "attached" });
});

test("files are opened and dropped, and the output is copied and saved", async (t) => {
  const page = await open(t, "", { permissions: ["clipboard-read", "clipboard-write"] });
  const words = compile(SOLID, { from: "glsl", to: "spirv", stage: "fragment" }).code;
  const chooser = page.waitForEvent("filechooser");
  await page.click("#open");
  await (
    await chooser
  ).setFiles({ name: "a.spv", mimeType: "", buffer: Buffer.from(words.buffer) });
  await eventually(() => page.inputValue("#from"), "spirv");
  assert.match(await textOf(page, "output"), /step\(0\.25/);

  const source =
    '#version 450\r\n#include "lib/size.h"\r\nlayout(local_size_x = N) in; // é\r\nvoid main() {}';
  await drop(page, { "SUM.COMP": Buffer.from(`\ufeff${source}`, "utf16le") });
  await page.getByRole("button", { name: /drop that file on the page/ }).waitFor();
  await drop(page, { "size.h": "#define N 5" });
  await page.getByRole("button", { name: "Remove size.h" }).waitFor();
  assert.equal(await textOf(page, "source"), source.replaceAll("\r", ""));
  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  assert.match(await page.evaluate("navigator.clipboard.readText()"), /@workgroup_size\(5/);

  await page.selectOption("#to", "spirv");
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const include = () => ({ fileName: "size.h", source: "#define N 5" });
  const { code } = compile(source, { from: "glsl", to: "spirv", stage: "compute", include });
  assert.equal(saved.suggestedFilename(), "SUM.COMP.spv");
  assert.deepEqual(readFileSync(await saved.path()), Buffer.from(code.buffer));

  await drop(page, { "a.bin": new Uint8Array(8) });
  await page.getByText("a.bin is neither text nor SPIR-V.").waitFor();
});

test("the source has hover and completion, and dims what a macro leaves out", async (t) => {
  const page = await open(t);
  await page.selectOption("#example", "GLSL: lighting");
  await paste(
    page,
    `${SOLID}\n#include "lib/camera.glsl"\n#ifdef FOG\nfloat fog;\n#endif\nvoid f() {`.replace(
      "binding = 0",
      "binding = 1",
    ),
  );
  await page.keyboard.type(" camera.ex");
  await page.getByRole("option", { name: /exposure/ }).click();
  assert.match(await textOf(page, "source"), /camera\.exposure$/);
  await page.keyboard.insertText("; }");
  await pane(page, "Source").getByText("resolution").last().hover();
  assert.match(await page.innerText(".hover"), /vec2 resolution[^]*offset 8/i);
  assert.match((await page.locator(".inactive").allInnerTexts()).join(""), /float fog/);
  await page.click("#show-options");
  await page.getByLabel("Macros").fill("FOG");
  assert.equal(await page.locator(".inactive").count(), 0);
});

test("the server has nothing but the page", async () => {
  assert.equal((await fetch(`${url}..%2fcommand.cjs`)).status, 404);
});
