// The playground in Chromium, served by its own command.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import type { Page } from "playwright-core";
import { toFragment } from "../../playground/state/links.js";
import { BLANK } from "../../playground/state/state.js";
import { launchChromium } from "./chromium.js";
import { COMMAND } from "./command.js";

const server = spawn(process.execPath, [COMMAND, "playground", "--port", "0"]);
export const [url] = /http\S+/.exec(String(await once(server.stdout, "data")));
const browser = await launchChromium();
after(() => browser.close().then(() => server.kill()));

/** Drawing in software is slow, so a test has no GPU unless it asks, and then starts with no picture. */
export async function open(t, fragment = "", { hasGpu = false, ...settings } = {}) {
  // With reduced motion the preview draws only when something changes.
  const viewport = { width: 1200, height: 700 };
  const context = await browser.newContext({ viewport, reducedMotion: "reduce", ...settings });
  context.setDefaultTimeout(30_000);
  if (!hasGpu) await context.addInitScript("delete Navigator.prototype.gpu");
  else fragment ||= await toFragment({ ...BLANK, source: "void main() {}", stage: "vertex" });
  const page = await context.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(url + fragment);
  await page.getByText(/^Compiled in [\d.]+ ms$/).waitFor();
  return page;
}

export const pane = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

export const textOf = async (page: Page, id: string) =>
  (await page.locator(`#${id} .cm-line`).allInnerTexts()).map((line) => line.trimEnd()).join("\n");

export async function paste(page: Page, text: string) {
  await pane(page, "Source").press("ControlOrMeta+a");
  await pane(page, "Source").evaluate((target, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export async function drop(page: Page, files: Record<string, Uint8Array | string>) {
  const contents = Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]]);
  await pane(page, "Source").evaluate((target, contents) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of contents) {
      const type = name.endsWith(".png") ? "image/png" : "";
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
    }
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, contents);
}

/** Of what the screen shows, at places from 0 to 1 from the top left corner. */
export async function colours(page: Page, places: number[][]): Promise<number[][]> {
  const png = [...(await page.locator("#stage-area").screenshot())];
  return page.evaluate(
    async ([png, places]) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return places.map(([x, y]) => [
        ...context.getImageData(image.width * x, image.height * y, 1, 1).data.slice(0, 3),
      ]);
    },
    [png, places],
  );
}

/** Asks again until the answer is the expected one, since the page draws and saves in its own time. */
export async function eventually(ask: () => Promise<unknown>, expected: unknown, message?: string) {
  for (let tries = 0; ; tries++) {
    const answer = await ask();
    try {
      return assert.deepEqual(answer, expected, message && `${message}: ${JSON.stringify(answer)}`);
    } catch (error) {
      if (tries === 60) throw error;
    }
    await new Promise((done) => setTimeout(done, 50));
  }
}
