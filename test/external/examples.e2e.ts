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
