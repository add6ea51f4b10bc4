// Turns the files and folders of a command line into a list of shaders.
import { basename, isAbsolute, join, normalize, relative, resolve, sep } from "node:path";
import type { Options } from "../../api/compile-options.js";
import { stageOfFileName } from "../../base/stage.js";
import { isFolder, readText } from "../files.js";
import { inputLanguageOf } from "../languages.js";
import { UsageError } from "../status.js";

export interface Found {
  readonly path: string;
  /** Its place under an output folder. */
  readonly name: string;
}

/** A header has no stage. SPIR-V in a folder is more often an output than an input. */
function isShader(path: string, { from, stage }: Options): boolean {
  const language = inputLanguageOf(path);
  if (language === undefined || (from !== undefined && language !== from)) {
    // `--from hlsl` also covers `lit.frag`, a common name for HLSL.
    return from === "hlsl" && /\.(?!glsl$)\w+$/i.test(path) && stageOfFileName(path) !== undefined;
  }
  if (language === "spirv") return from === "spirv";
  if (language === "wgsl" || stage !== undefined || stageOfFileName(path)) return true;
  return /^[ \t]*#[ \t]*pragma[ \t]+shader_stage\b/m.test(readText(path));
}

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

async function shadersIn(folder: string, options: Options, outDir?: string): Promise<Found[]> {
  const { glob } = await import("tinyglobby");
  const names = await glob("**", { cwd: resolve(folder), ignore: "**/node_modules/**" });
  const holdsOutputs = outDir !== undefined && !isInside(outDir, folder);
  const found = names
    .sort()
    .map((name) => ({ path: join(folder, name), name: normalize(name) }))
    .filter(({ path }) => !(holdsOutputs && isInside(outDir, path)) && isShader(path, options));
  if (found.length === 0) throw new UsageError(`there are no shaders in '${folder}'`);
  return found;
}

export async function findShaders(
  paths: readonly string[],
  options: Options,
  outDir?: string,
): Promise<Found[]> {
  const groups: Found[][] = [];
  for (const path of paths) {
    if (isFolder(path)) groups.push(await shadersIn(path, options, outDir));
    else groups.push([{ path, name: basename(path) }]);
  }
  // A file that is named twice is built once.
  return [...new Map(groups.flat().map((found) => [resolve(found.path), found])).values()];
}
