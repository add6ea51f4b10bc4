// Takes docs/playground.png from the last build. Run it with `npm run screenshot`.
import { launchChromium, serveFolder } from "../test/support/chromium.ts";

const site = await serveFolder("dist/playground");
const browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1280, height: 760 },
  reducedMotion: "reduce",
});
await page.goto(site.url);
// The first compiles of a page run cold.
for (let i = 0; i < 20; i++) await page.click("#optimize");
await page.locator("#source .cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 1e4));
await page
  .locator("#source .cm-line", { hasText: "vec3 light = SKY" })
  .click({ position: { x: 8, y: 8 } });
await page.mouse.move(0, 0);
await page.waitForTimeout(3000);
await page.screenshot({ path: "docs/playground.png" });
await browser.close();
site.close();
