// The catalog: the extensions that only SPIR-V can express. Each file has one family, as rows for
// the front end's tables and, where it has grammar or type rules of its own, as hooks. Nothing in
// the front end imports this folder. src/api hands it in, so an import that writes WGSL lacks it.
//
// It is open before parsing if the shader's stage or an `#extension` line calls for it, and only
// then do the hooks run. Otherwise a name that no table has opens it. So a row that adds an overload
// or a keyword must need one of the catalog's own extensions, and a hook must do nothing in a shader
// that has none of its family's words. Then a shader means the same with the catalog as without.
import { decorate } from "../../../ir/annotations.js";
import type { Module } from "../../../ir/module.js";
import { Member, withoutArrays } from "../../../ir/types.js";
import { OperandKind } from "../../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../../spirv/grammar/grammar.js";
import { Variable } from "../../shared/tree.js";
import type { ExtensionRows, Extensions, Hooks } from "../state/extensions.js";
import { amd } from "./amd.js";
import { bitCasts } from "./bit-casts.js";
import { bufferReferences } from "./buffer-references.js";
import { containers } from "./containers.js";
import { cooperativeMatrices } from "./cooperative-matrices.js";
import { cooperativeVectors } from "./cooperative-vectors.js";
import { descriptorHeaps } from "./descriptor-heaps.js";
import { addNeeds, asksFor, checkStorable, type Family } from "./family.js";
import { fragments } from "./fragments.js";
import { groups } from "./groups.js";
import { hitObjects } from "./hit-objects.js";
import { intrinsics, passesPointers } from "./intrinsics.js";
import { longVectors } from "./long-vectors.js";
import { meshes } from "./meshes.js";
import { olderNames } from "./older-names.js";
import { primitives, requireLayouts } from "./primitives.js";
import { rayQueries } from "./ray-queries.js";
import { rayTracing } from "./ray-tracing.js";
import { smallFloats } from "./small-floats.js";
import { structuredHeaps } from "./structured-heaps.js";
import { subByteFloats } from "./sub-byte-floats.js";
import { tensorAddressing } from "./tensor-addressing.js";
import { textures } from "./textures.js";
import { TransformFeedback } from "./transform-feedback.js";
import { utilities } from "./utilities.js";
import { vertexArrays } from "./vertex-arrays.js";
import { viewports } from "./viewports.js";

const FAMILIES = [
  amd,
  bitCasts,
  bufferReferences,
  containers,
  cooperativeMatrices,
  cooperativeVectors,
  descriptorHeaps,
  fragments,
  groups,
  hitObjects,
  intrinsics,
  longVectors,
  meshes,
  olderNames,
  primitives,
  rayQueries,
  rayTracing,
  smallFloats,
  structuredHeaps,
  subByteFloats,
  tensorAddressing,
  textures,
  utilities,
  viewports,
];

/** What the rows of `needs` and `decorations` say, as the hooks of one more family. */
function obeying(families: readonly Family[]): Family {
  const needs = families.flatMap((family) => family.needs ?? []);
  const decorations = families.flatMap((family) => family.decorations ?? []);
  return {
    finish(unit) {
      for (const [extension, words, ...needed] of needs)
        if (asksFor(unit, extension) && unit.cursor.mentions(words)) addNeeds(unit, needed);
    },
    qualify(_, target, { layout }) {
      for (const [name, decoration, storage] of layout.all.length > 0 ? decorations : []) {
        const given = (target instanceof Member || target.storage === storage) && layout.take(name);
        const operands = enumerantTable(OperandKind.Decoration).get(decoration)?.operands;
        if (given) decorate(target, decoration, operands?.length ? given.value : undefined);
      }
      if (target instanceof Variable && withoutArrays(target.type).isBlock)
        checkStorable(target.type, target.position);
    },
  };
}

/** Asks each family that has the hook, until one gives a result. */
function combined<Name extends keyof Hooks>(families: readonly Family[], name: Name): Hooks[Name] {
  const hooks = families.flatMap((family) => family[name] ?? []) as ((
    ...args: unknown[]
  ) => unknown)[];
  // No hook takes more than four arguments, and a spread would be slow.
  return ((unit: unknown, a: unknown, b: unknown, c: unknown) => {
    for (let i = 0; i < hooks.length; i++) {
      const result = hooks[i](unit, a, b, c);
      if (result) return result;
    }
    return undefined;
  }) as Hooks[Name];
}

/** `specializePointers` is a pass, which a front end cannot import. */
export function extensionCatalog(specializePointers: (module: Module) => void): Extensions {
  const own = FAMILIES.map((family) => family());
  const last: Family = {
    start({ module }) {
      module.usesExtensions = true;
    },
    finish(unit, entry) {
      if (entry) requireLayouts(unit, entry.position);
    },
    lowered(unit) {
      if (passesPointers(unit)) specializePointers(unit.module);
    },
  };
  const families = [
    ...own,
    obeying(own),
    vertexArrays(own.flatMap((family) => family.arraySizes ?? [])),
    last,
  ];
  const rows = <Name extends keyof ExtensionRows>(name: Name): ExtensionRows[Name] =>
    families.flatMap((family): readonly unknown[] => family[name] ?? []) as ExtensionRows[Name];
  const hook = <Name extends keyof Hooks>(name: Name): Hooks[Name] => combined(families, name);
  return {
    extensions: rows("extensions"),
    implications: rows("implications"),
    types: rows("types"),
    qualifiers: rows("qualifiers"),
    jumps: rows("jumps"),
    layouts: rows("layouts"),
    inputModes: rows("inputModes"),
    outputModes: rows("outputModes"),
    functions: rows("functions"),
    specials: rows("specials"),
    inputs: rows("inputs"),
    outputs: rows("outputs"),
    blocks: rows("blocks"),
    perVertex: rows("perVertex"),
    constants: rows("constants"),
    feedback: (unit) => new TransformFeedback(unit, unit.stageLayout),
    hooks: {
      start: hook("start"),
      finish: hook("finish"),
      lowered: hook("lowered"),
      type: hook("type"),
      qualifier: hook("qualifier"),
      declaration: hook("declaration"),
      qualify: hook("qualify"),
      prototype: hook("prototype"),
      sizeArrays: hook("sizeArrays"),
      written: hook("written"),
      primary: hook("primary"),
      construct: hook("construct"),
      element: hook("element"),
      field: hook("field"),
      method: hook("method"),
      convert: hook("convert"),
      unary: hook("unary"),
      binary: hook("binary"),
      call: hook("call"),
    },
  };
}
