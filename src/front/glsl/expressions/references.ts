// Buffer references as addresses: their constructors and their arithmetic.
import { fail } from "../../../base/diagnostics.js";
import type { Value } from "../../../ir/instruction.js";
import { I64, type Type, TypeKind, U32, U64, vectorOf } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { compare, convert, EQUAL, NOT_EQUAL } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Kind } from "../../shared/tree.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { asValue } from "./places.js";

export const isReference = ({ kind }: Type): boolean => kind === TypeKind.Pointer;

/** No reference is a constant, but one that is made of constants has a constant address. */
function constantAddress({ kind, op, operands }: Expression): Value | undefined {
  if (kind === Kind.Conditional) {
    const [then, otherwise] = operands.slice(1).map(constantAddress);
    const { value } = operands[0];
    if (value === undefined || then === undefined || otherwise === undefined) return undefined;
    return value ? then : otherwise;
  }
  if (op === Op.ConvertUToPtr) return operands[0].value;
  return op === Op.Bitcast && isReference(operands[0].type)
    ? constantAddress(operands[0])
    : undefined;
}

function addressOf(tree: TreeBuilder, reference: Expression): Expression {
  const address = constantAddress(reference);
  if (address !== undefined) return tree.constant(U64, address);
  return tree.operation(Op.ConvertPtrToU, U64, [reference]);
}

/** From a reference to another, or between a reference and `uint64_t` or `uvec2`. */
export function castReference(unit: Unit, value: Expression, to: Type): Expression | undefined {
  const { tree, language } = unit;
  const from = value.type;
  if (from === to) return asValue(tree, value);
  const other = isReference(to) ? from : to;
  if (other === U64) {
    return to === U64 ? addressOf(tree, value) : tree.operation(Op.ConvertUToPtr, to, [value]);
  }
  if (other === vectorOf(U32, 2)) {
    language.require("EXT_buffer_reference_uvec2", "an address as uvec2", tree.position);
  } else if (!isReference(other)) {
    return undefined;
  }
  return tree.operation(Op.Bitcast, to, [value]);
}

function strideOf(unit: Unit, reference: Type): number {
  const { language, layouts, tree } = unit;
  language.require("EXT_buffer_reference2", "arithmetic on a buffer reference", tree.position);
  const stride = layouts.referenceStrides?.get(reference);
  if (stride) return stride;
  const message = `${typeName(reference)} has no fixed size, so it cannot be offset`;
  return fail("bad-operands", message, tree.position);
}

export function referenceArithmetic(
  unit: Unit,
  token: Token,
  a: Expression,
  b: Expression,
): Expression | undefined {
  const { tree } = unit;
  const reference = [a.type, b.type].find(isReference);
  if (!reference) return undefined;
  const address = (value: Expression): Expression => addressOf(tree, value);

  if (a.type === b.type) {
    if (token === Token.EqualEqual) return compare(tree, EQUAL, address(a), address(b));
    if (token === Token.BangEqual) return compare(tree, NOT_EQUAL, address(a), address(b));
    if (token !== Token.Minus) return undefined;
    const bytes = tree.operation(Op.ISub, U64, [address(a), address(b)]);
    const stride = tree.filled(I64, strideOf(unit, reference));
    return tree.operation(Op.SDiv, I64, [convert(tree, bytes, I64), stride]);
  }

  const isOffset = token === Token.Plus || (token === Token.Minus && a.type === reference);
  if (!isOffset || (a.type === reference ? b : a).type.kind !== TypeKind.Int) return undefined;
  const stride = tree.filled(U64, strideOf(unit, reference));
  const terms = [a, b].map((term) =>
    term.type === reference
      ? address(term)
      : tree.operation(Op.IMul, U64, [convert(tree, term, U64), stride]),
  );
  const sum = tree.operation(token === Token.Plus ? Op.IAdd : Op.ISub, U64, terms);
  return tree.operation(Op.ConvertUToPtr, reference, [sum]);
}
