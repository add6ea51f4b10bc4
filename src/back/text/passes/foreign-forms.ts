// Rewrites the code that SPIR-V, an optimizer or another language can say, and that plain GLSL cannot.

import { lazy } from "../../../base/lazy.js";
import { NOWHERE } from "../../../base/sources.js";
import { hasDecoration } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { gather, lanesOf } from "../../../ir/emit/lanes.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { bodyOf, Instruction, numberOf } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { hasFeature, hasOpcode, type Pass } from "../../../ir/passes.js";
import { Has } from "../../../ir/scan.js";
import { Member, structOf, TypeKind, U32 } from "../../../ir/types.js";
import { builtInIn, builtInInput } from "../../../ir/varyings.js";
import { rewriteModule } from "../../../ir/walk.js";
import { makeExitsSingleLevel } from "../../../lower/shared/single-level-exits.js";
import { BuiltIn, Decoration, Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { TextContext } from "../context.js";
import { restoreEarlyReturns } from "./early-exits.js";
import { refuseForeign } from "./foreign-refusals.js";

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

/** What `lowerToSourceForm` rewrites, besides the keys of its tables. */
const OTHER_FORMS: readonly Opcode[] = [
  Op.CopyMemory,
  Op.CompositeInsert,
  Op.VectorInsertDynamic,
  Op.AtomicIIncrement,
  Op.AtomicIDecrement,
  Op.InBoundsAccessChain,
  Op.FOrdNotEqual,
  Op.FUnordEqual,
];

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

  const structForm = STRUCT_FORMS[op];
  if (structForm !== undefined) return storeSecondResult(builder, structForm, operands);
  return lowerComparison(builder, instruction);
}

/** A position that is taken at each sample runs the shader for each. In text, naming the sample does. */
function keepSampleRate({ module, scan }: TextContext): boolean {
  const isPerSample = (input: Instruction): boolean =>
    builtInIn(input) === BuiltIn.FragCoord &&
    hasDecoration(input, Decoration.Sample) &&
    scan.usedGlobals.includes(input);
  const entries = module.entryPoints.filter(({ varyings }) => varyings.some(isPerSample));
  for (const entry of entries) {
    const sample = builtInInput(module, entry, BuiltIn.SampleId, U32);
    const mention = module.create(Op.Load, sample.type.element, [sample], entry.fn.position);
    mention.name = "current_sample";
    bodyOf(entry.fn).unshift(mention);
  }
  return entries.length > 0;
}

const passes = lazy((): Pass<TextContext>[] => [
  { run: refuseForeign },
  { run: keepSampleRate },
  { run: restoreEarlyReturns, when: hasOpcode(Ir.Loop, Ir.Switch) },
  { run: ({ module, scan }) => makeExitsSingleLevel(module, scan), when: hasFeature(Has.FarJump) },
  {
    run: ({ module }) => rewriteModule(module, keepingNames(lowerToSourceForm)),
    when: hasOpcode(...OTHER_FORMS, ...[UNORDERED, STRUCT_FORMS].flatMap(Object.keys).map(Number)),
  },
]);

export function lowerForeignForms(context: TextContext): false {
  context.run(passes());
  return false;
}
