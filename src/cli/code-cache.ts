// Keeps the command's compiled code in the user's cache folder, which saves a third of a short run.
// This file is loaded before the cache is, so it imports nothing of ours.
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join } from "node:path";
import type * as V8 from "node:v8";
import { Script, type ScriptOptions } from "node:vm";

type Checksum = (data: string | Uint8Array, start?: number) => number;

const load = createRequire(__filename);

/** The cache is only ever a gain, so a file that cannot be used is no error. */
function quietly<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** What is in it gets run, so it must be this user's own. */
function cacheFolder(): string | undefined {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME = "" } = process.env;
  const folder = join(XDG_CACHE_HOME || LOCALAPPDATA || join(HOME, ".cache"), "spirant");
  if (!isAbsolute(folder)) return undefined;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return !process.geteuid || statSync(folder).uid === process.geteuid() ? folder : undefined;
}

/** V8 would leave out the functions that have not run, and the next shader may need them. */
function compileWhole(source: string, options: ScriptOptions): Script {
  const { setFlagsFromString } = load("node:v8") as typeof V8;
  setFlagsFromString("--no-lazy");
  try {
    return new Script(source, options);
  } finally {
    setFlagsFromString("--lazy");
  }
}

/**
 * For a Node that has no cache of its own. V8 checks its version and flags, but of the source only
 * the length, and of the data nothing. So an entry starts with a checksum of both, which also
 * exposes one that is cut short or that two commands wrote at once.
 */
class CachingLoader {
  private readonly modules = new Map<string, { exports: unknown }>();

  constructor(
    private readonly folder: string,
    private readonly checksum: Checksum,
  ) {}

  require(filename: string): unknown {
    let module = this.modules.get(filename);
    if (!module) {
      this.modules.set(filename, (module = { exports: {} }));
      const folder = dirname(filename);
      const require = (id: string): unknown =>
        id.startsWith(".") ? this.require(join(folder, id)) : load(id);
      this.script(filename).runInThisContext()(module.exports, require, module, filename, folder);
    }
    return module.exports;
  }

  private script(filename: string): Script {
    const { checksum } = this;
    const bytes = readFileSync(filename);
    const source = `(function (exports, require, module, __filename, __dirname) {\n${bytes}\n})`;
    const options = { filename, lineOffset: -1 };
    const path = join(this.folder, `${basename(filename)}-${checksum(process.version + filename)}`);
    const sealOf = (data: Uint8Array): Buffer =>
      Buffer.from(Uint32Array.of(checksum(data, checksum(bytes))).buffer);

    const entry = quietly(() => readFileSync(path));
    if (entry && sealOf(entry.subarray(4)).equals(entry.subarray(0, 4))) {
      const script = new Script(source, { ...options, cachedData: entry.subarray(4) });
      if (!script.cachedDataRejected) return script;
    }
    const isWritable = quietly(() => {
      writeFileSync(path, "");
      return true;
    });
    if (!isWritable) return new Script(source, options);
    const script = compileWhole(source, options);
    const data = script.createCachedData();
    quietly(() => writeFileSync(path, Buffer.concat([sealOf(data), data])));
    return script;
  }
}

/** Requires one of the command's files, and through it the others. */
export function loadCached(filename: string): unknown {
  const folder = process.env.NODE_DISABLE_COMPILE_CACHE ? undefined : quietly(cacheFolder);
  if (!folder) return load(filename);
  const { enableCompileCache } = Module as { enableCompileCache?: (folder: string) => unknown };
  if (enableCompileCache) {
    enableCompileCache(folder);
    return load(filename);
  }
  const { crc32 } = load("node:zlib") as { crc32?: Checksum };
  const isNode = !process.versions.bun && !process.versions.deno;
  return crc32 && isNode ? new CachingLoader(folder, crc32).require(filename) : load(filename);
}
