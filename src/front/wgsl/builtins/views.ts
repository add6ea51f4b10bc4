// The built-in functions of `buffer_view`. A view that would reach outside its buffer may point
// anywhere in it, and here it becomes the smallest view at the buffer's start.
import { fail } from "../../../base/diagnostics.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { BOOL, isRuntimeArray, type Type, TypeKind, U32, vectorOf } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { convert } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { Operand, Phase } from "../state/model.js";
import { isBuffer } from "../types/buffers.js";
import { typeName } from "../types/index.js";
import { checkViewedType, requiredAlignment } from "../values/address-spaces.js";
import { lengthOf } from "../values/buffers.js";
import { concretized, latestPhase } from "../values/index.js";
import {
  type Call,
  type Facts,
  noOverload,
  pointeeOf,
  type Row,
  type Template,
} from "./builtin.js";

/** What a view of a type needs, in bytes. */
interface Extent {
  readonly type: Type;
  readonly alignment: number;
  /** With one element in an array that has no size. */
  readonly least: number;
  /** Of the array without a size that the type is or ends in. Both are 0 if there is none. */
  readonly arrayOffset: number;
  readonly stride: number;
}

/** Checks that the arguments are a pointer to a buffer and these integers, and gives the buffer. */
function matchArguments(call: Call, integers: readonly string[]): Type {
  const [pointer, ...rest] = call.args;
  const buffer = pointeeOf(pointer);
  const areIntegers = rest.every(({ type }) => type.kind === TypeKind.Int);
  if (buffer && isBuffer(buffer) && areIntegers && rest.length === integers.length) return buffer;
  const more = integers.map((name) => `, ${name}: i32 or u32`).join("");
  return noOverload(call, [`ptr<AS, buffer, AM>${more}`, `ptr<AS, buffer<N>, AM>${more}`]);
}

function checkView({ cx, template, args }: Call, buffer: Type): Extent {
  const { type, position } = template as Template;
  const space = cx.types.spaceOf(args[0].type);
  checkViewedType(cx, type, space, position);

  const { type: placed, size } = cx.types.placed(type);
  const last = placed.members.at(-1) ?? { type: placed, offset: 0 };
  const [arrayOffset, stride] = isRuntimeArray(last.type)
    ? [last.offset, last.type.stride]
    : [0, 0];
  const least = stride ? arrayOffset + stride : size;
  if (buffer.count > 0 && least > buffer.count) {
    const message = `${typeName(type)} needs ${least} bytes, which ${buffer.name} does not have`;
    fail("invalid-type", message, position);
  }
  return { type, alignment: requiredAlignment(cx, type, space), least, arrayOffset, stride };
}

/** An argument as a u32. If it is known, `problem` says what is wrong with it. */
function checkBytes(
  { cx, name, args }: Call,
  index: number,
  problem: (bytes: number) => string | false,
): Expression {
  const { node, phase, position } = concretized(cx, args[index]);
  const bytes = node.value as number | undefined;
  const message = bytes !== undefined && (bytes < 0 ? "is negative" : problem(bytes));
  const what = index === 1 ? "offset" : "size";
  if (message) cx.evaluationError(`in '${name}', the ${what} ${bytes} ${message}`, position, phase);
  return convert(cx.at(position), node, U32);
}

/** The offset rounded down to the type's alignment. */
function checkOffset(call: Call, { type, alignment }: Extent): Expression {
  const offset = checkBytes(
    call,
    1,
    (bytes) =>
      bytes % alignment !== 0 &&
      `is not a multiple of ${alignment}, the alignment of ${typeName(type)}`,
  );
  return compute(call.cx.tree, Op.BitwiseAnd, offset, -alignment >>> 0);
}

/** What is not known counts as 0. */
function checkEnd(call: Call, buffer: Type, offset: Expression, size: number | undefined): void {
  const end = Number(offset.value ?? 0) + (size ?? 0);
  if (buffer.count === 0 || end <= buffer.count) return;
  const { cx, args, position } = call;
  const known = args.filter(({ node }) => node.value !== undefined);
  const phase = Math.max(latestPhase(known), cx.phaseOfSize(buffer.count));
  cx.evaluationError(`this view ends at byte ${end}, outside ${buffer.name}`, position, phase);
}

function compute(tree: TreeBuilder, op: Opcode, a: Expression, b: Expression | number): Expression {
  if (b === 0 || (typeof b !== "number" && b.value === 0 && op === Op.ISub)) return a;
  return tree.operation(op, U32, [a, typeof b === "number" ? tree.uint(b) : b]);
}

const isAtMost = (tree: TreeBuilder, a: Expression, b: Expression): Expression =>
  tree.operation(Op.ULessThanEqual, BOOL, [a, b]);

/** How many elements the array at the end has in a view of this size. */
const lengthIn = (tree: TreeBuilder, size: Expression, extent: Extent): Expression =>
  compute(tree, Op.UDiv, compute(tree, Op.ISub, size, extent.arrayOffset), extent.stride);

function viewAt({ cx, args, position }: Call, { type }: Extent, window: Expression): Operand {
  const [buffer] = args;
  const tree = cx.at(position);
  const member = tree.member(buffer.node, cx.types.buffers.memberFor(type));
  const pointer = cx.types.pointer(cx.types.spaceOf(buffer.type), type);
  const view = new Operand(
    pointer,
    tree.index(member, tree.folded(window)),
    Phase.Runtime,
    position,
  );
  view.root = buffer.root;
  return view;
}

function bufferView(call: Call): Operand {
  const { cx, args, position } = call;
  const buffer = matchArguments(call, ["offset"]);
  const extent = checkView(call, buffer);
  const offset = checkOffset(call, extent);
  checkEnd(call, buffer, offset, extent.least);

  const length = lengthOf(cx, args[0]);
  const tree = cx.at(position);
  const startIn = (room: Expression): Expression =>
    offset.value === 0
      ? offset
      : tree.bind(offset, (wanted) => {
          const fits = isAtMost(tree, wanted, compute(tree, Op.ISub, room, extent.least));
          return tree.operation(Op.Select, U32, [fits, wanted, tree.uint(0)]);
        });
  const room = compute(tree, Std.UMax, length, extent.least);
  if (!extent.stride) return viewAt(call, extent, startIn(room));
  const window = tree.bind(room, (end) =>
    tree.bind(startIn(end), (start) => {
      const count = lengthIn(tree, compute(tree, Op.ISub, end, start), extent);
      return tree.construct(vectorOf(U32, 2), [start, count]);
    }),
  );
  return viewAt(call, extent, window);
}

function bufferArrayView(call: Call): Operand {
  const { cx, template, args, position } = call;
  const buffer = matchArguments(call, ["offset", "size"]);
  const extent = checkView(call, buffer);
  const { type, least, arrayOffset, stride } = extent;
  if (!stride) {
    const message = `'bufferArrayView' needs a type that ends in an array without a size, not ${typeName(type)}`;
    fail("invalid-type", message, (template as Template).position, { hint: "use 'bufferView'" });
  }
  const offset = checkOffset(call, extent);
  const size = checkBytes(call, 2, (bytes) =>
    bytes < least
      ? `is less than the ${least} bytes that ${typeName(type)} needs`
      : (bytes - arrayOffset) % stride !== 0 && `ends inside an element of ${stride} bytes`,
  );
  checkEnd(call, buffer, offset, size.value as number | undefined);

  const length = lengthOf(cx, args[0]);
  const tree = cx.at(position);
  const pair = vectorOf(U32, 2);
  const wanted = lengthIn(tree, compute(tree, Std.UMax, size, least), extent);
  const window = tree.bindAll([offset, wanted, length], ([start, count, end]) =>
    tree.bind(
      compute(tree, Op.IAdd, compute(tree, Op.IMul, count, stride), arrayOffset),
      (bytes) => {
        // Their sum could wrap.
        const fits = tree.operation(Op.LogicalAnd, BOOL, [
          isAtMost(tree, bytes, end),
          isAtMost(tree, start, compute(tree, Op.ISub, end, bytes)),
        ]);
        const choices = [tree.construct(pair, [start, count]), tree.constant(pair, [0, 1])];
        return tree.operation(Op.Select, pair, [fits, ...choices]);
      },
    ),
  );
  return viewAt(call, extent, window);
}

function bufferLength(call: Call): Expression {
  matchArguments(call, []);
  // The sequence keeps a fixed size from being taken for a const-expression.
  return call.cx.tree.sequence([lengthOf(call.cx, call.args[0])]);
}

const VIEW: Facts = { feature: "buffer_view", takesTemplate: true };

export const viewRows = (): Row[] => [
  ["bufferView", { facts: VIEW, check: bufferView }],
  ["bufferArrayView", { facts: VIEW, check: bufferArrayView }],
  ["bufferLength", { facts: { feature: "buffer_view" }, check: bufferLength }],
];
