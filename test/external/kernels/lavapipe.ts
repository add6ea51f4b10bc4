// Runs a dispatch on lavapipe, in a process of its own, since made-up inputs can crash the driver.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Workspace } from "../../support/command.js";
import { referencePath, useLavapipe } from "../../support/references.js";
import type { Dispatch } from "./inputs.js";

const SOURCE = fileURLToPath(new URL("dispatch.cpp", import.meta.url));
const SECONDS = 20;

/** It is built once for each version of its source, and kept with the reference tools. */
function dispatcher() {
  const hash = createHash("sha256").update(readFileSync(SOURCE)).digest("hex").slice(0, 16);
  const path = `${referencePath("bin")}/dispatch-${hash}`;
  if (existsSync(path)) return path;
  const libraries = referencePath("lib");
  // The code that lavapipe generates for 16-bit floats looks for helpers in the last two.
  const linked = [
    `-L${libraries}`,
    `-Wl,-rpath,${libraries},--no-as-needed`,
    "-lvulkan",
    "-lm",
    "-lgcc_s",
  ];
  execFileSync("c++", ["-std=c++17", SOURCE, "-o", `${path}.${process.pid}`, ...linked]);
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

export class Lavapipe {
  private readonly program = dispatcher();
  private readonly workspace = new Workspace();

  constructor() {
    useLavapipe();
  }

  /**
   * Gives each resource's bytes afterwards, or nothing if the driver crashed or hung. Memory that
   * nobody has written, such as a workgroup's, is filled with the byte `garbage`.
   */
  run(module: Uint32Array, dispatch: Dispatch, garbage = 0): Buffer[] | undefined {
    const { workspace } = this;
    const { groups, push, constants, resources } = dispatch;
    const file = (name: string, bytes: Uint8Array | Uint32Array) => {
      workspace.write(name, bytes);
      return `"${name}"`;
    };
    const lines = [
      ["module", file("module", module)],
      ["groups", ...groups],
      ["push", file("push", push)],
      ...constants.map(({ id, size, bits }) => ["constant", id, size, bits]),
      ...resources.map(({ group, binding, descriptor, format, shape, bytes }, i) => [
        ...["resource", group, binding, descriptor, format, ...shape],
        file(`resource${i}`, bytes),
      ]),
    ];
    workspace.write("job", lines.map((words) => words.join(" ")).join("\n"));
    const { status, stdout } = spawnSync(this.program, ["job"], {
      cwd: workspace.folder,
      timeout: SECONDS * 1000,
      maxBuffer: Infinity,
      env: {
        ...process.env,
        // Workgroups run one after another, so that those which collide do so alike each time.
        LP_NUM_THREADS: "0",
        // The C library fills with the complement, and only what it does not take from that cache.
        GLIBC_TUNABLES: `glibc.malloc.perturb=${0xff - garbage}:glibc.malloc.tcache_count=0`,
        MESA_SHADER_CACHE_DIR: workspace.path("cache"),
      },
    });
    if (status !== 0) return undefined;
    let at = 0;
    return resources.map(({ bytes }) => stdout.subarray(at, (at += bytes.length)));
  }
}
