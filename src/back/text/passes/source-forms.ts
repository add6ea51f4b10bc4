// Rewrites what SPIR-V can say and text cannot. Such forms come from the SPIR-V reader, the optimizer
// and HLSL's front end, and never from GLSL's.
import { NOWHERE } from "../../../base/sources.js";
import { decorate, hasDecoration } from "../../../ir/annotations.js";
import type { Builder } from "../../../ir/builder.js";
import { gather, lanesOf } from "../../../ir/emit/lanes.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { bodyOf, type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { Member, structOf, TypeKind, U32 } from "../../../ir/types.js";
import { builtInIn } from "../../../ir/varyings.js";
import { rewriteModule } from "../../../ir/walk.js";
import { makeExitsSingleLevel } from "../../../lower/shared/single-level-exits.js";
import {
  BuiltIn,
  Decoration,
  Op,
  Std,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { tidyDeclarations } from "./declarations.js";
import { restoreEarlyReturns } from "./early-exits.js";
import { checkGlobals, checkInstruction } from "./refusals.js";
import type { Survey } from "./survey.js";
import { passByValue } from "./values.js";

/** A comparison that holds for NaN is the negation of one that does not. */
const UNORDERED: Partial<Record<Opcode, Op>> = {
  [Op.FUnordLessThan]: Op.FOrdGreaterThanEqual,
  [Op.FUnordGreaterThan]: Op.FOrdLessThanEqual,
  [Op.FUnordLessThanEqual]: Op.FOrdGreaterThan,
  [Op.FUnordGreaterThanEqual]: Op.FOrdLessThan,
};

/** Leaves only the comparisons of floats that text has operators for. */
function lowerComparison(
  builder: Builder,
  { op, type, operands }: Instruction,
): Instruction | undefined {
  if (op === Op.FOrdNotEqual) return builder.emit(Op.FUnordNotEqual, type, operands);
  if (op === Op.FUnordEqual) return builder.emit(Op.FOrdEqual, type, operands);
  const opposite = UNORDERED[op];
  if (opposite === undefined) return undefined;
  return builder.emit(Op.LogicalNot, type, [builder.emit(opposite, type, operands)]);
}

/** For `CompositeInsert` and `VectorInsertDynamic`. */
function lowerInsert(builder: Builder, { op, type, operands }: Instruction): Instruction {
  const isDynamic = op === Op.VectorInsertDynamic;
  const [part, whole] = isDynamic ? [operands[1], operands[0]] : operands;
  const path = operands.slice(2);
  if (!isDynamic && type.kind === TypeKind.Vector) {
    const lanes = lanesOf(
      whole.op === Op.Undef || whole.op === Op.ConstantNull
        ? builder.module.filled(type, 0)
        : whole,
    );
    lanes[numberOf(path[0])] = { source: part, index: 0 };
    return gather(builder, lanes);
  }
  const copy = builder.variable("copy", type, whole);
  const indices = isDynamic ? path : path.map((index) => builder.module.int(numberOf(index)));
  builder.store(builder.access(copy, indices), part);
  return builder.load(copy);
}

/** The forms of `modf` and `frexp` that write through a pointer, and those that give a struct. */
const STRUCT_FORMS: Partial<Record<Opcode, Std>> = {
  [Std.Modf]: Std.ModfStruct,
  [Std.Frexp]: Std.FrexpStruct,
};

function storeSecondResult(builder: Builder, op: Std, [x, pointer]: Instruction[]): Instruction {
  const members = [x.type, pointer.type.element].map((type) => new Member("", type, NOWHERE));
  const parts = builder.emit(op, structOf("", members), [x]);
  builder.store(pointer, builder.extract(parts, 1));
  return builder.extract(parts, 0);
}

export function lowerToSourceForm(
  instruction: Instruction,
  builder: Builder,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  if (op === Op.CopyMemory) return builder.store(operands[0], builder.load(operands[1]));
  if (op === Op.CompositeInsert || op === Op.VectorInsertDynamic)
    return lowerInsert(builder, instruction);
  if (op === Op.AtomicIIncrement || op === Op.AtomicIDecrement) {
    const step = op === Op.AtomicIIncrement ? Op.AtomicIAdd : Op.AtomicISub;
    return builder.emit(step, type, [...operands, builder.module.filled(type, 1)]);
  }
  // Text has one way to point into a variable.
  if (op === Op.InBoundsAccessChain) instruction.op = Op.AccessChain;
  checkInstruction(instruction);
  const structForm = STRUCT_FORMS[op];
  if (structForm !== undefined) return storeSecondResult(builder, structForm, operands);
  return lowerComparison(builder, instruction);
}

/** A position that is taken at each sample runs the shader for each. In text, naming the sample does. */
function keepSampleRate(module: Module, used: ReadonlySet<Instruction>): void {
  for (const { fn, varyings } of module.entryPoints) {
    const inputOf = (builtIn: BuiltIn): Instruction | undefined =>
      varyings.find((each) => builtInIn(each) === builtIn);
    const position = inputOf(BuiltIn.FragCoord);
    if (!position || !used.has(position) || !hasDecoration(position, Decoration.Sample)) continue;
    let sample = inputOf(BuiltIn.SampleId);
    if (!sample) {
      sample = module.addGlobal("", U32, StorageClass.Input, position.position);
      decorate(sample, Decoration.BuiltIn, BuiltIn.SampleId);
      varyings.push(sample);
    }
    const mention = module.create(Op.Load, sample.type.element, [sample], position.position);
    mention.name = "current_sample";
    bodyOf(fn).unshift(mention);
  }
}

/** What glslang and DXC call the variables that they make for their own needs. */
const MADE_UP_NAME = /^(?:param|indexable|temp\.var\.\w+|param\.var\..*)$/;

/** It comes after expressions of specialization constants have become instructions. */
export function restoreSourceForms(module: Module, found: Survey): void {
  checkGlobals(module, found.usedGlobals);
  keepSampleRate(module, found.usedGlobals);
  module.functions.forEach(restoreEarlyReturns);
  makeExitsSingleLevel(module);
  rewriteModule(module, keepingNames(lowerToSourceForm));
  if (found.hasPointerParameters) passByValue(module, found.functions);
  if (found.hasUninitializedLocals) tidyDeclarations(module, MADE_UP_NAME);
}
