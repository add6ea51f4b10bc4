// Turns the files and folders of a command line into a list of shaders.
import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Options } from "../../api/compile-options.js";
import { stageOfFileName } from "../../base/stage.js";
import { accessing, identityOf, isFolder } from "../files.js";
import { inputLanguageOf } from "../languages.js";
import type { Reads } from "../reads.js";
import { UsageError } from "../status.js";

export interface Found {
  readonly path: string;
  /** Its place under an output folder. */
  readonly name: string;
}

/** Where a build writes, which may be among its inputs. */
export interface OutputPlace {
  readonly folder: string;
  /** What each output of a shader adds to its name. */
  readonly endingsOf: (path: string) => readonly string[];
}

type OptionsFor = (path: string) => Options;

/** A header has no stage. SPIR-V in a folder is more often an output than an input. */
function isShader(path: string, { from, stage }: Options, reads: Reads): boolean {
  const language = inputLanguageOf(path);
  if (language === undefined || (from !== undefined && language !== from)) {
    // `--from hlsl` also covers `lit.frag`, a common name for HLSL.
    return from === "hlsl" && /\.(?!glsl$)\w+$/i.test(path) && stageOfFileName(path) !== undefined;
  }
  if (language === "spirv") return from === "spirv";
  if (language === "wgsl" || stage !== undefined || stageOfFileName(path)) return true;
  return /^[ \t]*#[ \t]*pragma[ \t]+shader_stage\b/m.test(reads.text(path));
}

/** The names of the files under `root`. Links are followed, but not into a `closed` folder. */
function* walk(
  root: string,
  name: string,
  closed: readonly unknown[],
  reads: Reads,
): Generator<string> {
  const folder = join(root, name);
  const identity = identityOf(folder);
  if (name && closed.includes(identity)) return;
  reads.stat(folder);
  for (const entry of accessing("read", folder, () =>
    readdirSync(folder, { withFileTypes: true }),
  )) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const kind = entry.isSymbolicLink() ? reads.stat(join(folder, entry.name)) : entry;
    if (kind?.isFile()) yield join(name, entry.name);
    else if (kind?.isDirectory())
      yield* walk(root, join(name, entry.name), [...closed, identity], reads);
  }
}

function shadersIn(
  folder: string,
  optionsFor: OptionsFor,
  reads: Reads,
  out?: OutputPlace,
): Found[] {
  const outIdentity = out && identityOf(out.folder);
  const all = [...walk(folder, "", [outIdentity], reads)].sort();
  let names = all.filter((name) =>
    isShader(join(folder, name), optionsFor(join(folder, name)), reads),
  );
  if (out && outIdentity === identityOf(folder)) {
    const outputs = new Set(
      names.flatMap((name) => out.endingsOf(join(folder, name)).map((ending) => name + ending)),
    );
    names = names.filter((name) => !outputs.has(name));
  }
  if (names.length === 0) throw new UsageError(`there are no shaders in '${folder}'`);
  return names.map((name) => ({ path: join(folder, name), name }));
}

export function findShaders(
  paths: readonly string[],
  optionsFor: OptionsFor,
  reads: Reads,
  out?: OutputPlace,
): Found[] {
  const found = paths.flatMap((path) => {
    reads.stat(path);
    return isFolder(path)
      ? shadersIn(path, optionsFor, reads, out)
      : { path, name: basename(path) };
  });
  // A file that is named twice is built once.
  return [...new Map(found.map((each) => [resolve(each.path), each])).values()];
}
