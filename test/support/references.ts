// The programs that external tests run, which `scripts/install-references.sh` installs.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const FOLDER = process.env.SHADER_REFERENCES ?? join(homedir(), ".cache/shader-references");

function installed(...parts: string[]) {
  const path = join(FOLDER, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing; run scripts/install-references.sh`);
  return path;
}

/** A path in the environment that holds the tools, such as `bin/spirv-val`. */
export const referencePath = (path: string) => installed("env", path);

export const referenceTool = (name: string) => referencePath(`bin/${name}`);

/** Bun, Deno or a recent Node. */
export const runtime = (name: string) => installed("runtimes/bin", name);

/** The environment that holds Bazel and its Java. */
export const bazelPath = (path: string) => installed("bazel", path);

export const neovim = () => installed("neovim/bin/nvim");

export const codeServer = () => installed("code-server/bin/code-server");

/** Makes lavapipe the only driver that this process's Vulkan loader finds. */
export function useLavapipe() {
  const drivers = referencePath("share/vulkan/icd.d");
  const lavapipe = readdirSync(drivers).find((name) => name.startsWith("lvp_icd"));
  if (!lavapipe) throw new Error(`lavapipe is not in ${drivers}`);
  process.env.VK_DRIVER_FILES = join(drivers, lavapipe);
}
