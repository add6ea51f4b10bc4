// WebGPU's compatibility mode runs on OpenGL ES 3.1 and Direct3D 11, and leaves out what they lack.
import { type Diagnostics, unsupported } from "../../base/diagnostics.js";
import { type Annotated, decorate, hasDecoration, Note } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import type { Opcode } from "../../ir/opcodes.js";
import { texelFormats } from "../../ir/texel-formats.js";
import { withoutArrays } from "../../ir/types.js";
import { Use, Uses } from "../../ir/uses.js";
import { builtInIn, isVarying } from "../../ir/varyings.js";
import { walkModule } from "../../ir/walk.js";
import { BuiltIn, Decoration, Dim, Op } from "../../spirv/grammar/enums.generated.js";
import { checkFlatVaryings } from "./flat-varyings.js";

const FINE_DERIVATIVES: readonly Opcode[] = [Op.DPdxFine, Op.DPdyFine, Op.FwidthFine];

const holdersOf = (varying: Instruction): Annotated[] => [
  varying,
  ...withoutArrays(varying.type.element).members,
];

function lackOfVarying(holder: Annotated): string | undefined {
  const builtIn = builtInIn(holder);
  if (builtIn === BuiltIn.SampleMask) return "sample masks";
  if (builtIn === BuiltIn.SampleId || hasDecoration(holder, Decoration.Sample))
    return "shading for each sample";
  return hasDecoration(holder, Decoration.NoPerspective)
    ? "interpolation without perspective"
    : undefined;
}

function lackOfTexture({ type }: Instruction, use: Use): string | undefined {
  const { image } = withoutArrays(type.element);
  if (!image) return undefined;
  if (image.dim === Dim.Cube && image.arrayed && !image.storage) return "arrays of cubes";
  if (
    use & Use.Written &&
    image.dim !== Dim.Buffer &&
    texelFormats()[image.format]?.name.startsWith("rg32")
  )
    return "storage textures of two channels";
  const isDepth = use & Use.Compared || image.depth === 1;
  return isDepth && use & (Use.Sampled | Use.Read)
    ? "way to read a depth texture but to compare with it"
    : undefined;
}

function refuse(what: string | undefined, { position }: Instruction): void {
  if (what) unsupported(`WebGPU's compatibility mode has no ${what}`, position);
}

function checkEntry(module: Module, entry: EntryPoint): void {
  const uses = new Uses(module, entry);
  for (const variable of module.globals.filter((each) => uses.uses(each))) {
    if (!isVarying(variable)) refuse(lackOfTexture(variable, uses.wayOf(variable)), variable);
    else for (const holder of holdersOf(variable)) refuse(lackOfVarying(holder), variable);
  }
}

/** It comes after linking, which tells the vertex shader what is flat. */
export function fitCompatibilityMode(module: Module, diagnostics: Diagnostics): void {
  for (const entry of module.entryPoints) checkEntry(module, entry);
  walkModule(
    module,
    (each) => FINE_DERIVATIVES.includes(each.op) && refuse("fine derivatives", each),
  );
  checkFlatVaryings(module, "either", diagnostics);
  for (const varying of module.globals.filter(isVarying))
    for (const holder of holdersOf(varying)) decorate(holder, Note.EitherVertex);
}
