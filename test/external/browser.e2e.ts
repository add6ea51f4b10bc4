import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, serveFolder } from "../support/chromium.js";
import { ROOT } from "../support/command.js";
import { VALUES, WEBGL_PROGRAMS, WEBGPU_PROGRAMS } from "./drawings.js";

const server = await serveFolder(ROOT);
const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(server.url);
after(async () => {
  await browser.close();
  server.close();
});

const inPage = (file: string, name: string, ...args: unknown[]) =>
  page.evaluate(
    `import("/test/external/pages/${file}.js").then((module) => module.${name}(...${JSON.stringify(args)}))`,
  );

/** The two rasterizers may give a pixel on an edge to different triangles. */
const MAX_DIFFERENT = 0.01;

for (const [from, programs] of [
  ["WebGl", WEBGL_PROGRAMS],
  ["WebGpu", WEBGPU_PROGRAMS],
] as const) {
  for (const [name, program] of Object.entries(programs)) {
    test(`from ${from}, both APIs draw the same: ${name}`, async () => {
      for (const surface of ["texture", "canvas"]) {
        const { different, colors } = await inPage(
          "compare",
          `from${from}`,
          program,
          VALUES,
          surface,
        );
        assert.ok(colors >= 10, `the picture has only ${colors} colours`);
        assert.ok(different <= MAX_DIFFERENT, `${different * 100}% of the ${surface} differs`);
      }
    });
  }
}

for (const material of ["standard", "physical", "skinned", "instanced", "shadow"]) {
  test(`three.js's ${material} material and its shadow maps become pipelines`, async () => {
    assert.ok((await inPage("three", "pipelinesFor", material)) >= 2);
  });
}

["lines", "line-loop", "line-strip", "triangles", "triangle-strip", "triangle-fan"].forEach(
  (name, i) => {
    test(`reordered ${name} have WebGL's flat varyings and facing`, async () => {
      for (const indices of [9, [1, 0, 2, 3, 255, 4, 255, 5, 4, 6, 7, 8]]) {
        const { covered, different } = await inPage("flat", "compare", i + 1, indices);
        assert.ok(covered > 100, `only ${covered} pixels are covered`);
        // A line that runs the other way has its other end.
        const allowed = name.startsWith("line") ? 12 : 0;
        assert.ok(different <= allowed, `${different} of ${covered} pixels differ`);
      }
    });
  },
);
