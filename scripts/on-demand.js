// A bundler plugin by which Node loads a part of the library only when it is first called. Whatever
// imports a part gets functions that forward to a plain `require`, which any bundler can follow.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, resolve } from "node:path";

/** The path of each part, with the name of its file in the package. */
const PARTS = new Map(
  [
    ...readdirSync("src/api/ends").map((name) => [`api/ends/${name}`, basename(name, ".ts")]),
    ["api/assemble.ts", "assemble"],
    ["api/disassemble.ts", "disassemble"],
    ["api/validate.ts", "validate"],
    ["api/link-modules.ts", "link-modules"],
    ["api/remap.ts", "remap"],
    ["api/cache.ts", "cache"],
    ["api/reflection-helpers.ts", "reflection-helpers"],
    ["reflect/index.ts", "reflect"],
    ["optimize/index.ts", "optimize"],
  ].map(([path, name]) => [resolve("src", path), name]),
);

const STUB = ".on-demand.js";

/** By part, the names that its stub forwards. */
const forwarded = new Map();

export const onDemand = {
  name: "on-demand",
  buildStart() {
    for (const [id, name] of PARTS)
      this.emitFile({
        type: "chunk",
        id,
        fileName: `${name}.js`,
        preserveSignature: "allow-extension",
      });
  },
  resolveId(source, importer) {
    if (importer?.endsWith(STUB)) return { id: source, external: true };
    const path = importer && resolve(dirname(importer), source.replace(/\.js$/, ".ts"));
    return PARTS.has(path) ? { id: path + STUB, moduleSideEffects: false } : null;
  },
  async load(id) {
    if (!id.endsWith(STUB)) return null;
    const path = id.slice(0, -STUB.length);
    const part = PARTS.get(path);
    const { exports } = await this.load({ id: path });
    forwarded.set(part, exports);
    const loaded = `(loaded ??= require("./${part}.cjs"))`;
    const stubs = exports.map(
      (name) => `export const ${name} = (...args) => ${loaded}.${name}(...args);`,
    );
    return ["let loaded;", ...stubs].join("\n");
  },
};

/** Only a function can be forwarded, so anything else fails the build. */
export function checkParts(folder) {
  for (const [part, names] of forwarded) {
    const built = createRequire(import.meta.url)(resolve(folder, `${part}.cjs`));
    const other = names.find(
      (name) => typeof built[name] !== "function" || /^class\b/.test(built[name]),
    );
    if (other)
      throw new Error(`${part} loads on demand and may export only functions, not ${other}`);
  }
}
