// What the plugin remembers while Vite's dev server runs.
import { resolve } from "node:path";
import type { Loaded } from "./loader.js";

export interface DevServer {
  ws: { send(payload: { type: "full-reload" }): void };
  watcher: {
    add(paths: string[]): unknown;
    on(event: "add" | "change", listener: (path: string) => void): unknown;
    emit(event: "change", path: string): unknown;
  };
}

export class DevSession {
  /** The ids of the shaders that the project's own code imports. */
  readonly imported = new Set<string>();
  private readonly compiled = new Set<string>();
  /** By id, the other files of the shaders that have errors, which Vite's own graph does not record. */
  private readonly awaited = new Map<string, { fileName: string; paths: Set<string> }>();

  constructor(private readonly server: DevServer) {
    server.watcher.on("add", (path) => this.retry(path));
    server.watcher.on("change", (path) => this.retry(path));
  }

  note(id: string, fileName: string, { module, reads }: Loaded): void {
    if (module !== undefined) {
      this.awaited.delete(id);
      this.compiled.add(id);
      return;
    }
    const paths = [...reads.stamps.keys()].filter((path) => path !== fileName);
    this.awaited.set(id, { fileName, paths: new Set(paths.map((path) => resolve(path))) });
    this.server.watcher.add(reads.missing());
  }

  private retry(path: string): void {
    for (const [id, { fileName, paths }] of this.awaited) {
      if (!paths.has(resolve(path))) continue;
      this.awaited.delete(id);
      this.server.watcher.emit("change", fileName);
      // Vite cannot hot-reload a module that has never loaded.
      if (!this.compiled.has(id)) this.server.ws.send({ type: "full-reload" });
    }
  }
}
