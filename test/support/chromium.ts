// Headless Chromium, with WebGL 2 and WebGPU in software. WebGPU needs a page on localhost.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join, normalize } from "node:path";
import { chromium } from "playwright-core";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find((candidate) => existsSync(candidate));
  if (!path) throw new Error("Chromium is not on the PATH; install it, or name it in $CHROMIUM");
  return path;
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: [
      "--enable-unsafe-webgpu",
      "--enable-unsafe-swiftshader",
      // Without these, a WebGPU canvas never reaches the screen.
      "--enable-features=Vulkan",
      "--use-vulkan=swiftshader",
      "--use-angle=swiftshader",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves a folder on a free port of localhost. Without an index.html, `/` is an empty page. */
export async function serveFolder(folder: string) {
  const server = createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const path = join(folder, normalize(name === "/" ? "/index.html" : name));
    const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
    const type = MEDIA_TYPES[extname(path)] ?? "text/plain";
    response.writeHead(isFile || name === "/" ? 200 : 404, {
      "content-type": `${type}; charset=utf-8`,
    });
    response.end(isFile ? readFileSync(path) : "<!doctype html>");
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
