// What the playground's preview draws, as the screen shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { colours, drop, eventually, open, paste } from "../support/playground.js";

const [TOP, CENTRE, BOTTOM] = [
  [0.5, 0.2],
  [0.5, 0.5],
  [0.5, 0.8],
];
const [RED, GREEN, BLACK] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 0],
];

const shows = (page: Page, places: number[][], expected: number[][], message?: string) =>
  eventually(() => colours(page, places), expected, message);

const toy = (colour: string) => `void mainImage(out vec4 c, in vec2 p) { c = vec4(${colour}, 0); }`;

test("each API's picture is its own way up", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  const webgl = "precision highp float; uniform vec2 u_resolution; varying vec2 uv; void main()";
  const vulkan =
    "#version 450\nlayout(binding = 0) uniform F { vec2 resolution; }; layout(location = 0) out vec4 c;";
  // Each is bright where Y is in its higher half.
  const CASES: [string, "up" | "down"][] = [
    [toy("step(0.5, p.y / iResolution.y), 0, 0"), "up"],
    [
      `${vulkan} void main() { c = vec4(step(0.5, gl_FragCoord.y / resolution.y), 0, 0, 1); }`,
      "down",
    ],
    [
      `${webgl} { gl_FragColor = vec4(step(0.5, gl_FragCoord.y / u_resolution.y), 0, 0, 1); }`,
      "up",
    ],
    [
      "float4 PSMain(float2 uv : TEXCOORD) : SV_Target { return float4(uv.y > 0.5, 0, 0, 1); }",
      "down",
    ],
    [`${webgl} { gl_FragColor = vec4(step(0.5, uv.y), 0, 0, 1); }`, "up"],
    [
      `@group(0) @binding(0) var<uniform> resolution: vec2f;
      @fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f {
        return vec4f(step(0.5, p.y / resolution.y), 0, 0, f32(resolution.y > 0));
      }`,
      "down",
    ],
    [
      "#version 330\nuniform vec2 resolution; out vec4 c; void main() { c = vec4(gl_FragCoord.y > resolution.y / 2., 0, 0, 1); }",
      "up",
    ],
  ];
  for (const [source, direction] of CASES) {
    await paste(page, source);
    await shows(page, [TOP, BOTTOM], direction === "up" ? [RED, BLACK] : [BLACK, RED], source);
  }

  await page.evaluate(
    () =>
      (document.querySelector("header").style.background = "linear-gradient(red 50%, lime 50%)"),
  );
  const picture = await page
    .locator("header")
    .screenshot({ style: "header * { visibility: hidden }" });
  await drop(page, { "picture.png": picture });
  await paste(page, toy("texture(iChannel0, p / iResolution.xy).rgb"));
  await shows(page, [TOP, BOTTOM], [RED, GREEN], "a dropped picture");
});

test("iFrame counts, and iMouse follows a press", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  await paste(
    page,
    toy("iMouse.z > 0. && iMouse.y > iResolution.y * 0.7, iFrame > 2, iMouse.z < 0."),
  );
  await shows(page, [CENTRE], [BLACK]);
  const { x, y, width } = await page.locator("#preview").boundingBox();
  await page.mouse.move(x + width / 2, y + 10);
  await page.mouse.down();
  await shows(page, [CENTRE], [RED]);
  await page.mouse.up();
  await page.check("#animate");
  await shows(page, [CENTRE], [[0, 255, 255]]);
});

test("other uniforms have controls, whose values a reload keeps", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  await paste(
    page,
    `precision highp float; uniform vec3 tint; uniform float amount; uniform bool isOn;
    void main() { gl_FragColor = vec4(tint.rg, isOn ? amount : 0.0, 1); }`,
  );
  await page.click("#uniforms-tab");
  await page.getByLabel("tint colour").fill("#336600");
  await page.getByLabel("amount", { exact: true }).fill("0.6");
  await page.getByLabel("isOn").check();
  await shows(page, [CENTRE], [[51, 102, 153]]);
  await page.reload();
  await shows(page, [CENTRE], [[51, 102, 153]]);
});

test("the lighting example is a lit ball", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  await page.selectOption("#example", "GLSL: lighting");
  await page.getByText(/^Uniforms \(\d+\)/).waitFor();
  await eventually(async () => {
    const [corner, lit, shaded] = await colours(page, [
      [0.05, 0.05],
      [0.6, 0.35],
      [0.55, 0.88],
    ]);
    return [corner, lit[2] > shaded[2] + 30];
  }, [BLACK, true]);
});

test("every kind of resource gets something to bind", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  const TYPES =
    `texture_1d<f32> texture_3d<f32> texture_cube_array<f32> texture_2d_array<u32> texture_2d<i32>
    texture_depth_cube texture_multisampled_2d<f32> texture_depth_multisampled_2d texture_external
    texture_storage_2d<r32float,read_write> sampler_comparison`.split(/\s+/);
  await paste(
    page,
    `${TYPES.map((type, i) => `@group(1) @binding(${i}) var r${i}: ${type};`).join("\n")}
    @group(0) @binding(0) var<storage> list: array<f32>; override gain: f32;
    struct Out { @location(1) colour: vec4f, @builtin(frag_depth) depth: f32 }
    @fragment fn f(@location(0) @interpolate(flat) id: u32) -> Out {
      ${TYPES.map((_, i) => `_ = r${i};`).join("")}
      return Out(vec4f(list[id], gain, 0, 1), 0.5);
    }`,
  );
  await shows(page, [CENTRE], [GREEN]);
});

test("what cannot be drawn is said in plain words", async (t) => {
  const page = await open(t, "", { hasGpu: true });
  const says = (text: string) => eventually(() => page.innerText("#preview-message"), text);
  await paste(page, "@fragment fn f() -> @location(0) u32 { return 1; }");
  await says("The preview shows a colour of four floats, and this shader writes none.");
  await page.evaluate(
    `GPUDevice.prototype.createRenderPipelineAsync = () => Promise.reject(new Error("raw words")); 0`,
  );
  await paste(page, toy("1, 1, 1"));
  await says("This browser's WebGPU would not draw the shader.\nWhat the browser said");
  await page.selectOption("#to", "spirv");
  await paste(
    page,
    "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(sqrt(double(gl_FragCoord.x))); }",
  );
  assert.match(
    await page.innerText("#preview-message"),
    /^WebGPU cannot draw this shader\. Line 3: /,
  );
});
