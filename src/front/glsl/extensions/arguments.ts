// The arguments of a function that no signature describes, and the checks that a signature would make.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import { BOOL, I32, type Type, TypeKind, U32, U64, VOID } from "../../../ir/types.js";
import { Capability, type Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { memoryOperands } from "../../shared/lower/memory.js";
import { Passing } from "../../shared/signatures.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import {
  Access,
  baseOf,
  type Expression,
  isConstantOrSpecialized,
  Kind,
} from "../../shared/tree.js";
import type { Special } from "../builtins/row.js";
import { noteCall } from "../declarations/call-graph.js";
import { convertComponents, convertImplicitly } from "../expressions/conversions.js";
import { parseAssignment } from "../expressions/parser.js";
import { checkWritable, tolerateRead } from "../expressions/places.js";
import { element } from "../expressions/selections.js";
import type { Availability } from "../language/language.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { Meaning, type UserFunction } from "../syntax/binding.js";
import { emitted, opcodeOfType } from "./family.js";

export class Arguments {
  readonly all: Expression[] = [];
  /** For an argument that names functions: the overloads. */
  private readonly named = new Map<number, readonly UserFunction[]>();

  /** Reads them, from the `(` on. */
  constructor(
    readonly unit: Unit,
    readonly name: string,
    readonly position: Position,
  ) {
    const { cursor, tree } = unit;
    cursor.expect(Token.LeftParen);
    if (!cursor.at(Token.RightParen)) {
      do this.all.push(this.parseOne());
      while (cursor.accept(Token.Comma));
    }
    cursor.expect(Token.RightParen);
    tree.position = position;
  }

  get tree(): TreeBuilder {
    return this.unit.tree;
  }

  get count(): number {
    return this.all.length;
  }

  expect(least: number, most = least): void {
    if (this.count >= least && this.count <= most) return;
    const wanted =
      least === most ? least : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
    fail(
      "no-matching-overload",
      `${this.name} takes ${wanted} arguments, not ${this.count}`,
      this.position,
    );
  }

  /** `what` completes "must be". */
  refuse(index: number, what: string): never {
    return fail(
      "bad-argument",
      `argument ${index + 1} of ${this.name} must be ${what}`,
      this.all[index].position,
    );
  }

  value(index: number, type = this.all[index].type): Expression {
    const { unit } = this;
    if (type === VOID) this.refuse(index, "a value");
    const value = convertImplicitly(unit, tolerateRead(unit, this.all[index]), type);
    unit.tree.position = this.position;
    return value;
  }

  /** An integer of any sign, as `type`. */
  integer(index: number, type = U32): Expression {
    const given = this.value(index);
    if (given.type.kind !== TypeKind.Int || given.type.width > type.width)
      this.refuse(index, `a ${typeName(type)}`);
    return convertComponents(this.unit, given, type);
  }

  /** Where in a buffer something starts. */
  offset(index: number): Expression {
    const isWide =
      this.all[index].type.width === 64 && this.unit.language.allows("EXT_shader_64bit_indexing");
    return this.integer(index, isWide ? U64 : U32);
  }

  /** A constant or a specialization constant. */
  constant(index: number, type = I32): Expression {
    const value = type === BOOL ? this.value(index, type) : this.integer(index, type);
    return isConstantOrSpecialized(value)
      ? this.tree.folded(value)
      : this.refuse(index, "a constant");
  }

  /** A constant that SPIR-V has as a literal. */
  number(index: number): number {
    return Number(this.integer(index).value ?? this.refuse(index, "a constant"));
  }

  /** A value of a type that one of these opcodes declares. */
  typed(index: number, what: string, ...opcodes: Op[]): Expression {
    return this.isTyped(index, ...opcodes) ? this.value(index) : this.refuse(index, what);
  }

  isTyped(index: number, ...opcodes: Op[]): boolean {
    return index < this.count && opcodes.includes(opcodeOfType(this.all[index].type) as Op);
  }

  /** The whole call, where the first argument takes the result. */
  output(value: Expression): Expression {
    const { unit, tree, all } = this;
    checkWritable(unit, all[0], all[0].position);
    return tree.discarded([tree.assign(all[0], value)]);
  }

  /** An array in a buffer, or in shared memory. */
  memory(index: number, isWritten: boolean, mayBeShared = true): Expression {
    const array = this.all[index];
    const { kind, variable } = baseOf(array);
    const storage = kind === Kind.Variable ? variable?.storage : undefined;
    const isInBuffer = kind === Kind.Dereference || storage === StorageClass.StorageBuffer;
    const isShared = mayBeShared && storage === StorageClass.Workgroup;
    if (
      array.type.kind !== TypeKind.Array ||
      array.type.element.isBlock ||
      array.type.holdsHandle ||
      !(isInBuffer || isShared)
    )
      this.refuse(index, `an array in a buffer${mayBeShared ? " or in shared memory" : ""}`);
    const { unit } = this;
    if (isWritten) checkWritable(unit, array, array.position);
    else tolerateRead(unit, array);
    if (array.access & Access.DeviceCoherent)
      unit.module.capabilities.add(Capability.VulkanMemoryModelDeviceScope);
    return array;
  }

  /** The element of such an array that the next argument gives. */
  elementOfMemory(index: number, isWritten: boolean, mayBeShared = true): Expression {
    return element(this.unit, this.memory(index, isWritten, mayBeShared), this.offset(index + 1));
  }

  /** The user's function of that name that takes only inputs and fits. `what` is its signature. */
  function(index: number, what: string, fits: (fn: UserFunction) => boolean): Expression {
    const fn = this.named
      .get(index)
      ?.find(
        (each) =>
          !each.inline && each.passing.every((passing) => passing === Passing.In) && fits(each),
      );
    if (!fn) this.refuse(index, `the name of a function ${what}`);
    noteCall(this.unit, fn, this.all[index].position);
    return this.tree.function(fn.definition);
  }

  private parseOne(): Expression {
    const { unit } = this;
    const { cursor, tree, scopes } = unit;
    if (unit.meaning() !== Meaning.Functions || cursor.peek(1) === Token.LeftParen)
      return parseAssignment(unit);
    this.named.set(this.all.length, scopes.lookUp(cursor.word).functions as UserFunction[]);
    tree.position = cursor.advance();
    return tree.discarded([]);
  }
}

export const special = (
  name: string,
  availability: Availability,
  call: (args: Arguments) => Expression,
): Special => [
  name,
  availability,
  (unit, _, position) => call(new Arguments(unit, name, position)),
];

/**
 * An instruction that reads or writes the memory at `place`. `arrange` is given the pointer, the
 * memory operands and the other values, and puts them in SPIR-V's order.
 */
export function accessing(
  tree: TreeBuilder,
  op: Op,
  result: Type,
  place: Expression,
  values: readonly Expression[],
  arrange: (pointer: Instruction, access: Instruction[], values: Instruction[]) => Instruction[],
): Expression {
  return emitted(tree, result, [tree.address(place), ...values], (builder, [pointer, ...rest]) => {
    const access = memoryOperands(builder.module, pointer, place.access, result !== VOID);
    return builder.emit(op, result, arrange(pointer, access, rest));
  });
}
