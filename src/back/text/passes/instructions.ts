// Leaves only instructions that the target has an operator, a function or a statement for. It needs
// handles to be names. What the target lacks is expanded if it can be, and else refused.
import type { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { convertByParts, lowerSwizzleStore } from "../../../ir/emit/composites.js";
import { keepingNames } from "../../../ir/emit/names.js";
import type { Instruction } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import type { Type } from "../../../ir/types.js";
import { emitRewritten, type Rewriter, walkModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { operatorOf } from "../print/operators.js";
import type { TextTarget } from "../target.js";
import { type Expander, expansionOf } from "./expansions.js";
import { callHelper, type Helper } from "./helpers.js";
import { fitSigns } from "./signs.js";

/** A target's own part of the work. Each step gives undefined for what is not its concern. */
export interface InstructionRules {
  /** Sees every instruction first, as it is: for the checks of types, and for calls of all kinds. */
  readonly lowerCall: Rewriter;
  /** Sees the remaining operations once the signs of their operands fit. */
  readonly lowerOperation: (instruction: Instruction, builder: Builder) => Instruction | undefined;
}

const SPELLED_EVERYWHERE: readonly Opcode[] = [
  ...[Op.Variable, Op.Load, Op.Store, Op.AccessChain, Op.ArrayLength, Op.CopyObject],
  ...[Op.CompositeConstruct, Op.CompositeExtract, Op.VectorExtractDynamic, Op.VectorShuffle],
  ...[Op.FunctionCall, Op.Return, Op.ReturnValue, Op.SampledImage, Op.Select, Op.Bitcast],
  ...[Ir.Splat, Ir.ExtractDynamic, Ir.Intrinsic, Op.Unreachable],
];

function isSpelled(
  { spells, lacks, lacksOnScalars, functionOf }: TextTarget,
  { op, type }: Instruction,
): boolean {
  if (operatorOf(op) || functionOf(op))
    return !lacks.includes(op) && !(type.count === 1 && lacksOnScalars.includes(op));
  return (
    has(op, OpTrait.Structure | OpTrait.Conversion) ||
    SPELLED_EVERYWHERE.includes(op) ||
    spells.includes(op)
  );
}

/** What a target may lack, in a user's words. */
const FEATURE_BY_TRAIT: readonly (readonly [OpTrait, string])[] = [
  [OpTrait.Interpolation, "interpolation at a chosen place"],
  [OpTrait.Sparse, "sparse textures"],
  [OpTrait.RayQuery, "ray queries"],
  [OpTrait.Subgroup, "such subgroup operation"],
];

const FEATURE_BY_OPCODE: Partial<Record<Opcode, string>> = {
  [Op.ImageTexelPointer]: "atomics on textures",
  [Op.IsHelperInvocationEXT]: "test for helper invocations",
  [Op.GroupNonUniformQuadAllKHR]: "votes in a quad",
  [Op.GroupNonUniformQuadAnyKHR]: "votes in a quad",
  [Op.BeginInvocationInterlockEXT]: "fragment interlock",
  [Op.EndInvocationInterlockEXT]: "fragment interlock",
  [Op.ReadClockKHR]: "clock",
  [Op.RayQueryGetIntersectionTriangleVertexPositionsKHR]: "positions of a ray's triangle",
};

function refuseOpcode(context: TextContext, { op, position }: Instruction): never {
  const feature = FEATURE_BY_OPCODE[op] ?? FEATURE_BY_TRAIT.find(([trait]) => has(op, trait))?.[1];
  const name = context.options.spirvNames?.opcodeName(op);
  return context.refuse(
    feature ?? `equivalent of ${name ? `Op${name}` : `SPIR-V's opcode ${op}`}`,
    position,
  );
}

class Lowering implements Expander {
  readonly rewriter = keepingNames((instruction, builder) => this.lower(instruction, builder));

  constructor(
    private readonly context: TextContext,
    private readonly rules: InstructionRules,
  ) {}

  call(builder: Builder, helper: Helper, type: Type, args: readonly Instruction[]): Instruction {
    return callHelper(this.context, builder, helper, type, args, this.rewriter);
  }

  private lower(instruction: Instruction, builder: Builder): Instruction | null | undefined {
    const { context } = this;
    const own = this.rules.lowerCall(instruction, builder);
    if (own !== undefined) return own;
    const { op, type, operands, position } = instruction;
    switch (op) {
      case Op.Load:
      case Op.Store:
        // What the memory operands said is on the variable by now.
        operands.length = op === Op.Load ? 1 : 2;
        return undefined;
      case Op.AccessChain:
      case Op.CompositeExtract:
        return undefined;
      case Ir.StoreSwizzle:
        return context.target.hasSwizzleStores
          ? undefined
          : lowerSwizzleStore(builder, instruction);
      case Op.CopyLogical:
        return convertByParts(builder, operands[0], type, (a, b) => context.structs.areSame(a, b));
      case Op.ExpectKHR:
        return operands[0];
      case Op.Nop:
      case Op.AssumeTrueKHR:
        return null;
      case Op.ExtInst: {
        const { name } = operands[0];
        if (!name.startsWith("NonSemantic.")) context.refuse(`equivalent of ${name}`, position);
        if (name === DEBUG_PRINTF)
          context.diagnostics.warning(
            "ignored-printf",
            `${context.target.name} cannot print from a shader`,
            position,
          );
        return null;
      }
      default:
        return this.operation(instruction, builder);
    }
  }

  private operation(instruction: Instruction, builder: Builder): Instruction | undefined {
    const { context } = this;
    const { op, type, operands, position } = instruction;
    const computed = fitSigns(builder, instruction, context.target);
    const fitted =
      computed === type ? instruction : builder.module.create(op, computed, operands, position);
    let lowered = this.rules.lowerOperation(fitted, builder);
    if (!lowered && !isSpelled(context.target, fitted)) {
      const expansion =
        expansionOf(op) ??
        context.options.extras?.extraExpansionOf(op) ??
        refuseOpcode(context, instruction);
      lowered = emitRewritten(builder, this.rewriter, () => expansion(builder, fitted, this));
    }
    if (fitted === instruction) return lowered;
    if (!lowered) builder.block.push(fitted);
    return castTo(builder, lowered ?? fitted, type);
  }
}

/** For code that is not in the module's functions, or that needs other rules than the rest. */
export const instructionLowering = (context: TextContext, rules: InstructionRules): Rewriter =>
  new Lowering(context, rules).rewriter;

/** For what a target lacks, and earlier passes than this could not rewrite. */
export function refuseAll(context: TextContext, isLacking: (op: Opcode) => boolean): void {
  walkModule(context.module, (each) => isLacking(each.op) && refuseOpcode(context, each));
}

export const DEBUG_PRINTF = "NonSemantic.DebugPrintf";
