// Runs the built command as a user would. `npm test` builds it first.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(ROOT, "dist/cli.cjs");

const folders: string[] = [];
process.on("exit", () => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/** A temporary folder with the given files, to run programs in. */
export class Workspace {
  readonly folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "spirant-")));

  constructor(files: Record<string, string | Uint8Array | Uint32Array> = {}) {
    folders.push(this.folder);
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  path(name: string) {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array | Uint32Array) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  text(name: string) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  words(name: string) {
    return new Uint32Array(new Uint8Array(fs.readFileSync(this.path(name))).buffer);
  }

  /** The files under a folder, sorted, with forward slashes. */
  list(folder = ".") {
    if (!fs.existsSync(this.path(folder))) return [];
    return fs
      .readdirSync(this.path(folder), { recursive: true, encoding: "utf8" })
      .filter((name) => !fs.statSync(join(this.path(folder), name)).isDirectory())
      .map((name) => name.replaceAll("\\", "/"))
      .sort();
  }

  run(program: string, args: string[], input?: string | Uint8Array) {
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: this.folder, input });
    if (error) throw error;
    return { status, stdout: stdout.toString(), stderr: stderr.toString(), bytes: stdout };
  }

  /** A string of arguments is split at spaces. */
  spirant(args: string | string[], input?: string | Uint8Array) {
    const list = typeof args === "string" ? args.split(" ") : args;
    return this.run(process.execPath, [COMMAND, ...list], input);
  }
}
