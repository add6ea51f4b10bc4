// The instructions of inline SPIR-V. Their number of operands is checked against the grammar, and
// their types are the user's to get right.
import type { Instruction, Scalar } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import {
  BOOL,
  isAggregate,
  isScalar,
  Kinds,
  type Type,
  TypeKind,
  VOID,
} from "../../../ir/types.js";
import { scalarBits } from "../../../ir/values.js";
import {
  ExecutionMode,
  Op,
  OperandKind,
  Std,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { extendedSet, kindInfo } from "../../../spirv/grammar/extended.js";
import { type GrammarEntry, instructionTable, Quantifier } from "../../../spirv/grammar/grammar.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { type Expression, isConstantOrSpecialized, Kind } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { Typed } from "../state/typed.js";
import type { Call, Row } from "./call.js";

/** What has no place among a function's plain instructions. */
const STRUCTURAL =
  /^(?:Type|(?:Spec)?Constant|Function|Variable|Label|Branch|Switch|Phi|Return|Ext(?:Inst|ension)|Source|String|Line|NoLine|Capability|EntryPoint|ExecutionMode|MemoryModel|ModuleProcessed)|Merge$|Decorat|Name$/;

const GIVEN_BY_TYPE: readonly OperandKind[] = [OperandKind.IdResultType, OperandKind.IdResult];

/** Those after the first enumerant that has operands of its own are taken as they come. */
export function checkOperands(
  c: Context,
  entry: GrammarEntry | undefined,
  operands: readonly { readonly op: Opcode }[],
): void {
  if (!entry) return;
  const wanted = entry.operands.filter(({ kind }) => !GIVEN_BY_TYPE.includes(kind));
  const least = wanted.filter(({ quantifier }) => quantifier === Quantifier.One).length;
  const isOpen = wanted.some(
    ({ kind, quantifier }) => quantifier === Quantifier.Many || !isId(kind),
  );
  if (operands.length < least || (operands.length > wanted.length && !isOpen))
    c.fail("invalid-inline-spirv", `${entry.name} takes ${least} operands, not ${operands.length}`);
  for (const [i, { kind }] of wanted.slice(0, operands.length).entries()) {
    const { name } = kindInfo(kind);
    if (name.startsWith("Pair") || name === "LiteralString") return;
    if (isId(kind) === (operands[i].op === Ir.Literal)) {
      const what = isId(kind) ? "cannot be a literal" : "must be a literal";
      c.fail("invalid-inline-spirv", `operand ${i + 1} of ${entry.name} ${what}`);
    }
    if (!isId(kind) && name !== "LiteralInteger") return;
  }
}

const isId = (kind: OperandKind): boolean => kindInfo(kind).name.startsWith("Id");

/** A constant as the words that stand for it in an instruction. */
export function literalWords(c: Context, { value, type }: Expression): Instruction[] {
  if (value === undefined || !isScalar(type))
    c.fail("not-constant", "a literal operand must be a constant scalar");
  const bits = type === BOOL ? BigInt(value as boolean) : scalarBits(value as Scalar, type);
  const words = type.width === 64 ? [bits, bits >> 32n] : [bits];
  return words.map((word) => c.module.literal(Number(word & 0xffffffffn)));
}

const asOperand = (node: Expression): { op: Opcode } => node.verbatim ?? node;

/** In a buffer, a struct or an array has a type of its own, with the layout. */
function copied({ tree }: Context, value: Expression, type: Type): Expression {
  return value.type === type || !isAggregate(type)
    ? value
    : tree.operation(Op.CopyLogical, type, [value]);
}

function coreInstruction(c: Context, op: Op, type: Type, operands: Expression[]): Expression {
  const { tree } = c;
  const entry = instructionTable().get(op);
  if (op >= Std.Base || STRUCTURAL.test(entry?.name ?? ""))
    c.fail("invalid-inline-spirv", `opcode ${op} cannot be an inline instruction`);
  checkOperands(c, entry, operands.map(asOperand));
  const hasResult = entry?.operands.some(({ kind }) => kind === OperandKind.IdResult);
  if (entry && hasResult === (type === VOID))
    c.fail("invalid-inline-spirv", `${entry.name} has ${hasResult ? "a" : "no"} result`);

  const [first, second, ...rest] = operands;
  const isPointer = first?.kind === Kind.Address || first?.type.kind === TypeKind.Pointer;
  if (!isPointer && (op === Op.Load || op === Op.Store || has(op, OpTrait.Atomic)))
    c.fail(
      "invalid-inline-spirv",
      `${entry?.name} needs a pointer, as [[vk::ext_reference]] gives`,
    );
  // The shared lowering takes a copy for a mark of non-uniformity.
  if (op === Op.CopyObject)
    return isPointer ? tree.operation(Op.AccessChain, type, operands) : first;
  if (op === Op.Bitcast && type.kind === TypeKind.Pointer && first.type.scalar.width === 64)
    return tree.operation(Op.ConvertUToPtr, type, operands);
  if (op !== Op.Load && op !== Op.Store) {
    const result = tree.operation(op, type, operands);
    // Such a type has no constants.
    if (type.kind & (Kinds.Opaque | TypeKind.Pointer)) result.value = undefined;
    return result;
  }
  if (first.kind === Kind.Address && operands.length === (op === Op.Load ? 1 : 2))
    return op === Op.Load
      ? first.operands[0]
      : tree.discarded([tree.assign(first.operands[0], second)]);
  const stored = first.kind === Kind.Address ? first.type : first.type.element;
  if (op === Op.Load) return copied(c, tree.operation(op, stored, operands), type);
  return tree.operation(op, type, [first, copied(c, second, stored), ...rest]);
}

/** `set` is the name of an extended set, or empty. */
export function inlineInstruction(
  c: Context,
  opcode: number,
  set: string,
  type: Type,
  operands: Expression[],
): Expression {
  const { tree } = c;
  // Only a pointer that is an address may be kept in a variable or passed on.
  if (type.kind === TypeKind.Pointer && type.storage !== StorageClass.PhysicalStorageBuffer)
    c.needsOptimizer ||= c.isReachable;
  if (set === "") return coreInstruction(c, opcode, type, operands);
  if (set !== "GLSL.std.450") {
    const imported = tree.verbatim(c.module.text(Op.ExtInstImport, set));
    return tree.operation(Op.ExtInst, type, [imported, tree.literal(opcode), ...operands]);
  }
  const entry = extendedSet(set).instructions.get(opcode);
  if (!entry) c.fail("invalid-inline-spirv", `${set} has no instruction ${opcode}`);
  checkOperands(c, entry, operands.map(asOperand));
  return tree.operation(Std.Base + opcode, type, operands);
}

const SIZE_MODES: readonly ExecutionMode[] = [ExecutionMode.LocalSize, ExecutionMode.LocalSizeId];

/** `vk::ext_execution_mode(mode, literals...)`, and the same with ids. */
function executionMode(call: Call): Typed {
  const { c, name, args } = call;
  const [first, ...nodes] = args.map((_, i) =>
    args[i].literal === undefined ? args[i].node : call.converted(i, c.types.uint),
  );
  if (first?.value === undefined || !nodes.every(isConstantOrSpecialized))
    c.fail("not-constant", `the arguments of '${name}' must be constants`);
  const mode = Number(first.value);
  const constants = (): Instruction[] =>
    nodes.map((node) => lowerConstant(c.module, c.tree.folded(node)));
  if (SIZE_MODES.includes(mode)) {
    call.expectCount(4);
    if (c.isReachable) c.stage.workgroupSize = constants();
  } else {
    c.stage.addOwnMode(
      mode,
      name.endsWith("_id") ? constants() : nodes.flatMap((node) => literalWords(c, node)),
    );
  }
  return c.effect();
}

export const inlineRows = (): Row[] => [
  ["vk::ext_execution_mode vk::ext_execution_mode_id", executionMode],
];
