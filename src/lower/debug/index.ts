// Describes a module for a debugger. It takes the module as a front end made it, with every local in
// a variable and every instruction at its place in the source, and leaves the same code with
// `module.debug`. The optimizer and the SPIR-V writer then treat that like what SPIR-V input brings.
import { type Location, NOWHERE, type Sources } from "../../base/sources.js";
import { Debug, DebugInfo, NO_SITE } from "../../ir/debug.js";
import type { Instruction } from "../../ir/instruction.js";
import { isImported } from "../../ir/linkage.js";
import type { Module } from "../../ir/module.js";
import { TypeKind } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { Op, type SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { Files, textsOf } from "./files.js";
import { FunctionDescriber } from "./functions.js";
import { DebugFlag, TypeDescriber } from "./types.js";

export interface Origin {
  readonly sources: Sources;
  readonly language: SourceLanguage;
  readonly languageVersion: number;
}

/** OpSource and OpLine, by which a tool shows the user's text. */
export function describeLines(
  module: Module,
  { sources, language, languageVersion }: Origin,
): void {
  const debug = (module.debug = new DebugInfo(module, sources));
  const fileOf = (name: string): Instruction => module.text(Op.String, name);
  for (const [name, pieces] of textsOf(sources))
    debug.texts.push({ language, version: languageVersion, file: fileOf(name), pieces });

  function place(instruction: Instruction): void {
    const { position } = instruction;
    const location = sources.locate(position);
    if (!location || location.line <= 0) return;
    const line = [
      fileOf(location.fileName),
      module.literal(location.line),
      module.literal(location.column),
    ];
    instruction.position = debug.positionOf(position, { ...NO_SITE, line });
  }
  module.functions.forEach(place);
  walkModule(module, place);
}

/** NonSemantic.Shader.DebugInfo.100, by which a debugger steps through it and shows variables. */
export function describeSource(module: Module, { sources, language }: Origin): void {
  const debug = (module.debug = new DebugInfo(module, sources));
  let main =
    sources.locate(module.entryPoints[0]?.fn.position ?? NOWHERE)?.source ?? sources.files[0];
  while (main.includedAt !== NOWHERE) main = (sources.locate(main.includedAt) as Location).source;
  const files = new Files(debug, sources, language, main.name);
  const types = new TypeDescriber(module, debug, files, language);

  for (const global of [...module.specializations, ...module.globals]) {
    const { op, type, position } = global;
    const held = type.kind === TypeKind.Pointer ? type.element : type;
    const name = global.name || held.name;
    // The set can name a typed variable or a plain constant, and no expression of constants.
    if (!name || (type.kind !== TypeKind.Pointer && op !== Op.SpecConstant)) continue;
    const at = files.locate(position);
    debug.node(
      Debug.GlobalVariable,
      name,
      types.of(held),
      ...at,
      files.unit,
      name,
      global,
      DebugFlag.Definition,
    );
  }
  const functions = new FunctionDescriber(module, debug, files, types);
  for (const fn of module.functions) {
    if (isImported(fn)) continue;
    const node = functions.describe(fn);
    if (module.entryPoints.some((entry) => entry.fn === fn))
      debug.node(Debug.EntryPoint, node, files.unit, "Spirant", "");
  }
}
