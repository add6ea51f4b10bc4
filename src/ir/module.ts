import { float32Bits, float64Bits } from "../base/floats.js";
import { mapFlat, mapped } from "../base/lists.js";
import { NOWHERE, type Position } from "../base/sources.js";
import type { Stage } from "../base/stage.js";
import {
  type Capability,
  type ExecutionMode,
  type ExecutionModel,
  MemoryModel,
  Op,
  type StorageClass,
} from "../spirv/grammar/enums.generated.js";
import type { DebugInfo } from "./debug.js";
import { Instruction, type Value } from "./instruction.js";
import { Ir, type Opcode } from "./opcodes.js";
import {
  childType,
  F32,
  I32,
  isAggregate,
  isComposite,
  pointerTo,
  Type,
  TypeKind,
  U32,
  VOID,
} from "./types.js";
import type { Uses } from "./uses.js";
import { uniformValue } from "./values.js";

export interface Mode {
  readonly mode: ExecutionMode;
  /** Literals, or constants for the modes that take ids. */
  readonly operands: readonly Instruction[];
}

export interface EntryPoint {
  name: string;
  stage: Stage;
  /** It takes no parameters and gives no result: a stage talks through global variables. */
  fn: Instruction;
  /** Every Input and Output variable that it declares or uses, in order. */
  varyings: Instruction[];
  /** Three constants or specialization constants. It is not among the modes. */
  workgroupSize: Instruction[] | undefined;
  modes: Mode[];
  /** From SPIR-V input, if it is a vendor's and not the stage's usual one. */
  model?: ExecutionModel;
  /** For a vertex shader that draws each point as an instance of so many vertices. */
  verticesPerPoint?: number;
  /** What it used before any pass could change that. Without it, the code tells. */
  uses?: Uses;
}

const SMALL = 8;
const NO_OPERANDS: Instruction[] = [];

/** A whole program. It also makes instructions, and interns those that stand in no block. */
export class Module {
  entryPoints: EntryPoint[] = [];
  functions: Instruction[] = [];
  /** The variables outside functions, in declaration order. */
  globals: Instruction[] = [];
  /** The specialization constants that have a name or an id, in declaration order. */
  specializations: Instruction[] = [];
  memoryModel: MemoryModel = MemoryModel.GLSL450;
  /** What a writer could not tell from the instructions. */
  readonly capabilities = new Set<Capability>();
  readonly extensions = new Set<string>();
  /** By their definitions. See `foreignType`. */
  readonly foreignTypes = new Map<Instruction, Type>();
  /** Whether it may hold types or instructions that only SPIR-V has, which text must look for. */
  usesExtensions = false;
  /** The optimizer has run, so its code may have forms that no source has. */
  isOptimized = false;
  /** Where the source picks components by the letters `rgba`, which text output then does too. */
  readonly colourSwizzles = new Set<Position>();
  debug: DebugInfo | undefined = undefined;
  instructionCount = 0;

  /** The literals below `SMALL`, and after them the signed constants: mostly indices. */
  private readonly smallNumbers = new Array<Instruction | undefined>(SMALL * 2);
  private readonly constants = new Map<Type, Map<Value | string, Instruction>>();
  private readonly arrays = new Map<Type, Map<number | string, Type>>();

  create(op: Opcode, type: Type, operands: Instruction[], position: Position): Instruction {
    return new Instruction(this.instructionCount++, op, type, operands, position);
  }

  addFunction(name: string, result: Type, parameters: Instruction[], at: Position): Instruction {
    const fn = this.create(Op.Function, result, parameters, at);
    fn.name = name;
    fn.blocks = [[]];
    this.functions.push(fn);
    return fn;
  }

  addGlobal(name: string, type: Type, storage: StorageClass, position: Position): Instruction {
    const variable = this.create(Op.Variable, pointerTo(type, storage), [], position);
    variable.name = name;
    this.globals.push(variable);
    return variable;
  }

  /** A `count` of 0 is an array without a size. */
  arrayOf(element: Type, count: number | Instruction, stride = 0): Type {
    const countValue = typeof count === "number" ? undefined : count;
    const size = countValue ? `%${countValue.index}` : (count as number);
    const key = stride === 0 ? size : `${size} ${stride}`;
    let arrays = this.arrays.get(element);
    if (!arrays) this.arrays.set(element, (arrays = new Map()));
    let type = arrays.get(key);
    if (!type) {
      type = new Type(TypeKind.Array, element);
      type.count = Number(countValue ? (countValue.value ?? 1) : count);
      type.countValue = countValue;
      type.stride = stride;
      type.depth = element.depth + 1;
      arrays.set(key, type);
    }
    return type;
  }

  /** An array of the same size as `array`, with another element or stride. */
  arrayLike(array: Type, element: Type, stride = array.stride): Type {
    return this.arrayOf(element, array.countValue ?? array.count, stride);
  }

  /** Every array type that the module has made. */
  arrayTypes(): Type[] {
    return mapFlat(this.arrays.values(), (types) => types.values());
  }

  literal(word: number): Instruction {
    if (!isSmall(word)) return this.interned(Ir.Literal, VOID, word, word, NO_OPERANDS);
    return (this.smallNumbers[word] ??= this.floating(Ir.Literal, VOID, word, NO_OPERANDS));
  }

  /** `value` must fit the type already: see `fitScalar`. */
  constant(type: Type, value: Value): Instruction {
    if (type === I32) return this.int(value as number);
    // A Map finds a small integer much sooner than a fraction.
    if (type === F32)
      return this.interned(Op.Constant, F32, float32Bits(value as number) | 0, value, NO_OPERANDS);
    if (!isComposite(type)) {
      // A Map would take -0 for 0, and every NaN for every other.
      const needsBits = Object.is(value, -0) || Number.isNaN(value);
      const key = needsBits ? String(float64Bits(value as number)) : value;
      return this.interned(Op.Constant, type, key, value, NO_OPERANDS);
    }
    return this.compositeConstant(type, value as Value[]);
  }

  /** The constant whose parts are these unnamed constants. */
  composite(type: Type, parts: Instruction[]): Instruction {
    const value = parts.map((part) => part.value as Value);
    return this.interned(Op.Constant, type, keyOf(parts), value, parts);
  }

  int(value: number): Instruction {
    if (!isSmall(value)) return this.interned(Op.Constant, I32, value, value, NO_OPERANDS);
    return (this.smallNumbers[SMALL + value] ??= this.floating(
      Op.Constant,
      I32,
      value,
      NO_OPERANDS,
    ));
  }

  uint(value: number): Instruction {
    return this.constant(U32, value);
  }

  /** A scalar, vector or matrix with `number` in every component. */
  filled(type: Type, number: number): Instruction {
    return this.constant(type, uniformValue(type, number));
  }

  /** All zeros, however large the type is. */
  null(type: Type): Instruction {
    return this.interned(Op.ConstantNull, type, "null", undefined, []);
  }

  undefined(type: Type): Instruction {
    return this.interned(Op.Undef, type, "undefined", undefined, []);
  }

  /** A `SpecConstantComposite`, or a `SpecConstantOp` or `ForeignConstant` with its literal opcode. */
  specialized(
    op: Opcode,
    type: Type,
    operands: Instruction[],
    value: Value | undefined,
  ): Instruction {
    return this.interned(op, type, `${op}:${keyOf(operands)}`, value, operands);
  }

  typeOperand(type: Type): Instruction {
    return this.interned(Ir.TypeOperand, type, "type", undefined, NO_OPERANDS);
  }

  /** An `Op.String` or an `Op.ExtInstImport`. */
  text(op: Op, text: string): Instruction {
    const instruction = this.interned(op, VOID, `${op}:${text}`, undefined, []);
    instruction.name = text;
    return instruction;
  }

  private compositeConstant(type: Type, value: readonly Value[]): Instruction {
    // An array or a struct can be huge and used often, so its value is a key too.
    const known = isAggregate(type) && this.constants.get(type)?.get(value);
    if (known) return known;
    const parts = mapped(value, (part, i) => this.constant(childType(type, i), part));
    const constant = this.interned(Op.Constant, type, keyOf(parts), value, parts);
    if (isAggregate(type)) this.constants.get(type)?.set(value, constant);
    return constant;
  }

  private interned(
    op: Opcode,
    type: Type,
    key: Value | string,
    value: Value | undefined,
    operands: Instruction[],
  ): Instruction {
    let constants = this.constants.get(type);
    if (!constants) this.constants.set(type, (constants = new Map()));
    let instruction = constants.get(key);
    if (!instruction) constants.set(key, (instruction = this.floating(op, type, value, operands)));
    return instruction;
  }

  private floating(
    op: Opcode,
    type: Type,
    value: Value | undefined,
    operands: Instruction[],
  ): Instruction {
    const instruction = this.create(op, type, operands, NOWHERE);
    instruction.value = value;
    return instruction;
  }
}

const isSmall = (number: number): boolean => number >= 0 && number < SMALL;

function keyOf(parts: readonly Instruction[]): string {
  let key = "";
  for (const part of parts) key += `${part.index},`;
  return key;
}
