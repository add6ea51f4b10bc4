// The pages in examples/, as they are, in Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, serveFolder } from "../support/chromium.js";
import { ROOT } from "../support/command.js";

const server = await serveFolder(ROOT);
const browser = await launchChromium();
after(async () => {
  await browser.close();
  server.close();
});

/** The page draws no frame by itself, so that the test decides which ones it has drawn. */
async function open(name: string) {
  const page = await browser.newPage();
  const complaints: string[] = [];
  page.on("pageerror", ({ message }) => complaints.push(message));
  page.on("console", (message) => {
    if (/Invalid|While /.test(message.text())) complaints.push(message.text());
  });
  await page.addInitScript("requestAnimationFrame = () => 0");
  await page.goto(`${server.url}examples/${name}/index.html`);
  const call = (call: string) =>
    page.evaluate(`import("/test/external/pages/${name}.js").then((module) => module.${call})`);
  return { call, complaints };
}

test("the shadowed scene looks as it does in WebGL", async (t) => {
  const { call, complaints } = await open("shadowed-scene");
  for (const time of [0.4, 2]) {
    const { fromWebGl, fromUnshadowed } = await call(`compare(${time})`);
    t.diagnostic(
      `${fromWebGl * 100}% of the pixels differ, and ${fromUnshadowed * 100}% are in shadow`,
    );
    assert.deepEqual(complaints, []);
    assert.ok(fromWebGl < 0.001);
    assert.ok(fromUnshadowed > 0.01);
  }
});

test("the Shadertoy trail fades by frame, the right way up", async () => {
  const { call, complaints } = await open("shadertoy-trail");
  const frames = 8;
  const penAt = (frame: number) =>
    [640, 480].map((size, i) => size * (0.5 + 0.4 * Math.sin(((2 + i) * frame) / 30 + 0.5)));
  const places = [0, 2, 4, 7].map((frame) => penAt(frame).map(Math.floor));
  places.push([places[0][0], 479 - places[0][1]]);
  const colours = await call(`coloursAfter(${frames}, ${JSON.stringify(places)})`);
  assert.deepEqual(complaints, []);
  places.forEach(([x, y], i) => {
    let heat = 0;
    for (let frame = 0; frame < frames; frame++) {
      const [penX, penY] = penAt(frame);
      heat = Math.hypot(x + 0.5 - penX, y + 0.5 - penY) <= 12 ? 1 : heat * 0.96;
    }
    const expected = [heat, heat * heat, 0.2, 1].map((channel) => 255 * channel);
    assert.ok(
      expected.every((channel, j) => Math.abs(channel - colours[i][j]) < 2),
      `(${x}, ${y}) is ${colours[i]}, not ${expected}`,
    );
  });
});
