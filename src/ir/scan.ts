// One look at a module's code. Most shaders have nothing for most passes, and this tells which.
import { bytePool } from "../base/pool.js";
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { type Block, bodyOf, Flag, type Instruction } from "./instruction.js";
import type { Module } from "./module.js";
import { Ir, type Opcode, OPCODE_LIMIT } from "./opcodes.js";
import { isLocalPointer } from "./pointers.js";
import { isSpecialization, OpTrait, traitsOf } from "./traits.js";
import {
  BOOL,
  isAggregate,
  isComposite,
  isHandle,
  isNarrow,
  isOdd,
  isScalarOrVector,
  TypeKind,
  withoutArrays,
} from "./types.js";

/** What opcodes alone do not tell. */
export const enum Has {
  Nothing = 0,
  /** A local that is more than a scalar or a vector. */
  LargeLocal = 1 << 0,
  UninitializedLocal = 1 << 1,
  DecoratedLocal = 1 << 2,
  /** An access to part of a local. */
  LocalPart = 1 << 3,
  /** A parameter that is a pointer, a handle or an array of handles. */
  ReferenceParameter = 1 << 4,
  /** A `Break` or a `Continue` that leaves more than the innermost construct that it can. */
  FarJump = 1 << 5,
  Specialization = 1 << 6,
  Precise = 1 << 7,
  /** An instruction that stands for several of SPIR-V's, or whose form SPIR-V forbids. */
  Shorthand = 1 << 8,
  /** A `Select` between composites by one condition. */
  WholeSelect = 1 << 9,
  /** A constant array or struct. */
  AggregateConstant = 1 << 10,
  /** A constant or a computed number that `isOdd`. */
  OddNumber = 1 << 11,
}

function featuresOf({ op, type, operands, annotations }: Instruction): Has {
  switch (op) {
    case Op.Variable:
      return (
        (isScalarOrVector(type.element) ? 0 : Has.LargeLocal) |
        (operands.length > 0 ? 0 : Has.UninitializedLocal) |
        (annotations.length > 0 ? Has.DecoratedLocal : 0)
      );
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return (
        (type.storage === StorageClass.Function ? Has.LocalPart : 0) |
        (hasNegativeIndex(operands) ? Has.Shorthand : 0)
      );
    case Op.Store:
      return isNarrowConstant(operands[1]) ? Has.Shorthand : 0;
    case Ir.StoreSwizzle:
      return Has.Shorthand | (isLocalPointer(operands[0]) ? Has.LocalPart : 0);
    case Ir.ExtractDynamic:
    case Ir.MatrixAdd:
    case Ir.MatrixSubtract:
      return Has.Shorthand;
    case Op.Select:
      return isComposite(type) && operands[0].type === BOOL ? Has.WholeSelect : 0;
    default:
      return isOdd(type.scalar) ? Has.OddNumber : Has.Nothing;
  }
}

const featuresOfConstant = ({ type }: Instruction): Has =>
  isAggregate(type) ? Has.AggregateConstant : isOdd(type.scalar) ? Has.OddNumber : Has.Nothing;

export const isNegativeConstant = ({ op, value }: Instruction): boolean =>
  op === Op.Constant && (value as number) < 0;

export const isNarrowConstant = ({ op, type }: Instruction): boolean =>
  op === Op.Constant && isNarrow(type.scalar);

function hasNegativeIndex(chain: readonly Instruction[]): boolean {
  for (let i = 1; i < chain.length; i++) if (isNegativeConstant(chain[i])) return true;
  return false;
}

const isReference = ({ type }: Instruction): boolean =>
  type.kind === TypeKind.Pointer || isHandle(withoutArrays(type));

export class Scan {
  /** Of all the opcodes that there are. */
  traits = OpTrait.None;
  features: Has = Has.Nothing;
  /** In the order of the module's functions. */
  readonly featuresByFunction: Has[] = [];
  /** Those that any function names, in the module's order. */
  readonly usedGlobals: Instruction[] = [];
  /** How many functions have a caller. */
  calleeCount = 0;
  readonly largeLocals: Instruction[] = [];
  private readonly opcodes: Opcode[] = [];

  constructor(module: Module) {
    // By opcode, and after those by the index of a variable or a function.
    const isSeen = bytePool.borrowZeroed(OPCODE_LIMIT + module.instructionCount);
    if (module.specializations.length > 0) this.features = Has.Specialization;
    for (const { operands } of module.globals)
      if (operands.length > 0 && isAggregate(operands[0].type))
        this.features |= Has.AggregateConstant;
    for (const fn of module.functions) {
      let features = this.block(bodyOf(fn), isSeen, undefined, undefined);
      if (fn.operands.some(isReference)) features |= Has.ReferenceParameter;
      this.featuresByFunction.push(features);
      this.features |= features;
    }
    for (const { index } of module.functions) this.calleeCount += isSeen[OPCODE_LIMIT + index];
    for (const each of module.globals)
      if (isSeen[OPCODE_LIMIT + each.index]) this.usedGlobals.push(each);
    bytePool.giveBack(isSeen);
  }

  /** Whether there is an instruction with any of these opcodes. */
  finds(...opcodes: Opcode[]): boolean {
    return opcodes.some((op) => this.opcodes.includes(op));
  }

  private block(
    block: Block,
    isSeen: Uint8Array,
    breakable?: Instruction,
    loop?: Instruction,
  ): Has {
    let features = Has.Nothing;
    for (let at = 0; at < block.length; at++) {
      const instruction = block[at];
      const { op, operands, blocks } = instruction;
      if (!isSeen[op]) {
        isSeen[op] = 1;
        this.opcodes.push(op);
        this.traits |= traitsOf(op);
      }
      for (let i = 0; i < operands.length; i++) {
        const source = operands[i].op;
        if (source === Op.Variable || source === Op.Function)
          isSeen[OPCODE_LIMIT + operands[i].index] = 1;
        else if (source === Op.Constant) features |= featuresOfConstant(operands[i]);
        else if (isSpecialization(source)) features |= Has.Specialization;
      }
      if (instruction.flags & Flag.Precise) features |= Has.Precise;
      if (op === Op.Load) continue;
      if (op === Ir.Break || op === Ir.Continue) {
        if (operands[0] !== (op === Ir.Break ? breakable : loop)) features |= Has.FarJump;
      } else if (blocks.length > 0) {
        const innerLoop = op === Ir.Loop ? instruction : loop;
        const inner = op === Ir.Loop || op === Ir.Switch ? instruction : breakable;
        for (const nested of blocks) features |= this.block(nested, isSeen, inner, innerLoop);
      } else {
        const own = featuresOf(instruction);
        if (own & Has.LargeLocal) this.largeLocals.push(instruction);
        features |= own;
      }
    }
    return features;
  }
}
