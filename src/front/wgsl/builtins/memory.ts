// The built-in functions that take pointers, and barriers.
import { mapped } from "../../../base/lists.js";
import { BOOL, isRuntimeArray, U32, U64, VOID } from "../../../ir/types.js";
import { MemorySemantics, Op, Scope } from "../../../spirv/grammar/enums.generated.js";
import type { ByScalar } from "../../shared/operators.js";
import { type Expression, isSelection, Kind, Trait } from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Binding, Operand, Phase, Use } from "../state/model.js";
import { converts } from "../types/abstract.js";
import { isAtomic } from "../types/index.js";
import { Space } from "../types/spaces.js";
import { access, materialize } from "../values/index.js";
import {
  type Builtin,
  type Call,
  type Facts,
  noOverload,
  opcodeOf,
  pointeeOf,
  type Row,
} from "./builtin.js";

const ATOMIC: Facts = { mayIgnoreResult: true, stages: ["fragment", "compute"] };
const BARRIER: Facts = { mayIgnoreResult: true, stages: ["compute"] };

/** Computes a place's indices now, where `use` would get to them after something else. */
function withPlace(
  tree: TreeBuilder,
  place: Expression,
  use: (place: Expression) => Expression,
): Expression {
  if (!isSelection(place)) return use(place);
  return withPlace(tree, place.operands[0], (whole) =>
    place.kind === Kind.Member
      ? use(tree.member(whole, place.member))
      : tree.bind(place.operands[1], (index) => use(tree.index(whole, index))),
  );
}

interface Atomic {
  readonly tree: TreeBuilder;
  readonly place: Expression;
  readonly values: Expression[];
  /** The pointer, its scope and relaxed semantics, which every atomic instruction starts with. */
  readonly on: (place: Expression) => Expression[];
}

function atomic(
  valueCount: number,
  use: Use,
  build: (atomic: Atomic, call: Call) => Expression,
  isWide = false,
): Builtin {
  const check = (call: Call): Expression => {
    const { cx, args, position } = call;
    const [pointer, ...rest] = args;
    const pointee = pointeeOf(pointer);
    const element =
      pointee && isAtomic(pointee) && pointee.element.count > 1 === isWide && pointee.element;
    if (
      !element ||
      rest.length !== valueCount ||
      !rest.every(({ type }) => converts(type, element))
    ) {
      const name = isWide ? "vec2<u32>" : "T";
      noOverload(call, [`ptr<AS, atomic<${name}>, read_write>${`, ${name}`.repeat(valueCount)}`]);
    }
    access(cx, pointer, use);
    const values = rest.map((arg) => materialize(cx, arg, element));
    const tree = cx.at(position);
    const scope =
      (pointer.root as Binding).space === Space.Workgroup ? Scope.Workgroup : Scope.Device;
    const on = (place: Expression): Expression[] => [
      tree.address(place),
      tree.uint(scope),
      tree.uint(MemorySemantics.Relaxed),
    ];
    return build({ tree, place: pointer.node, values, on }, call);
  };
  return { facts: ATOMIC, check };
}

const modifying = (opcodes: Op | ByScalar): Builtin =>
  atomic(1, Use.Read | Use.Write, ({ tree, place, values, on }) =>
    tree.operation(opcodeOf(opcodes, place.type), place.type, [...on(place), ...values]),
  );

function compareExchange({ tree, place: target, values, on }: Atomic, { cx }: Call): Expression {
  const { type } = target;
  const exchange = (place: Expression): Expression =>
    tree.bind(values[0], (expected) => {
      const operands = [...on(place), tree.uint(MemorySemantics.Relaxed), values[1], expected];
      return tree.bind(tree.operation(Op.AtomicCompareExchange, type, operands), (old) => {
        const exchanged = tree.operation(Op.IEqual, BOOL, [old, expected]);
        return tree.construct(cx.types.resultStruct("atomic_compare_exchange", type), [
          old,
          exchanged,
        ]);
      });
    });
  return (target.traits | values[0].traits) & Trait.HasEffects
    ? withPlace(tree, target, exchange)
    : exchange(target);
}

/** A `vec2u` is one 64-bit integer here, with its first component in the low bits. */
const wide = (op: Op): Builtin =>
  atomic(
    1,
    Use.Read | Use.Write,
    ({ tree, place, values, on }) => {
      const modified = tree.operation(op, U64, [
        ...on(place),
        tree.operation(Op.Bitcast, U64, values),
      ]);
      return tree.discarded([modified]);
    },
    true,
  );

function barrierOn(tree: TreeBuilder, memory: MemorySemantics): Expression {
  const operands = [Scope.Workgroup, Scope.Workgroup, MemorySemantics.AcquireRelease | memory];
  return tree.operation(
    Op.ControlBarrier,
    VOID,
    mapped(operands, (word) => tree.uint(word)),
  );
}

const barrier = (memory: MemorySemantics, facts = BARRIER): Builtin => ({
  facts,
  check: (call) =>
    call.args.length > 0 ? noOverload(call, [""]) : barrierOn(call.cx.at(call.position), memory),
});

/** The load in the middle is what uniformity analysis sees of it. */
function workgroupUniformLoad(call: Call): Operand {
  const { cx, name, args, position } = call;
  const [pointer] = args;
  const pointee = pointeeOf(pointer);
  const isLoadable = pointee && (isAtomic(pointee) || cx.types.isConstructible(pointee));
  if (!isLoadable || args.length > 1 || pointer.root?.space !== Space.Workgroup) {
    noOverload(call, ["ptr<workgroup, T>", "ptr<workgroup, atomic<T>>"]);
  }
  access(cx, pointer, Use.Read);
  const tree = cx.at(position);
  const fence = (): Expression => barrierOn(tree, MemorySemantics.WorkgroupMemory);
  const loadBetweenBarriers = (place: Expression): Expression => {
    const loaded = isAtomic(pointee)
      ? tree.operation(Op.AtomicLoad, place.type, [
          tree.address(place),
          tree.uint(Scope.Workgroup),
          tree.uint(MemorySemantics.Relaxed),
        ])
      : tree.sequence([place]);
    cx.noteCollective(loaded, name, position);
    return tree.sequence([fence(), tree.bind(loaded, (value) => tree.sequence([fence(), value]))]);
  };
  const node = withPlace(tree, pointer.node, loadBetweenBarriers);
  return new Operand(node.type, node, Phase.Runtime, position);
}

function arrayLength(call: Call): Expression {
  const { cx, args, position } = call;
  const pointee = pointeeOf(args[0]);
  if (!pointee || !isRuntimeArray(pointee) || args.length > 1)
    noOverload(call, ["ptr<storage, array<E>, AM>"]);
  const { node } = args[0];
  const tree = cx.at(position);
  if (node.kind === Kind.Member) {
    const operands = [tree.address(node.operands[0]), tree.literal(node.member)];
    return tree.operation(Op.ArrayLength, U32, operands);
  }
  // A parameter or a view that is the array itself names no struct until it has been traced.
  cx.needsTracing = true;
  return tree.operation(Op.ArrayLength, U32, [tree.address(node)]);
}

export const memoryRows = (): Row[] => [
  ["arrayLength", { facts: {}, check: arrayLength }],
  [
    "atomicLoad",
    atomic(0, Use.Read, ({ tree, place, on }) =>
      tree.operation(Op.AtomicLoad, place.type, on(place)),
    ),
  ],
  [
    "atomicStore",
    atomic(1, Use.Write, ({ tree, place, values, on }) =>
      tree.operation(Op.AtomicStore, VOID, [...on(place), ...values]),
    ),
  ],
  ["atomicAdd", modifying(Op.AtomicIAdd)],
  ["atomicSub", modifying(Op.AtomicISub)],
  ["atomicMin", modifying([Op.Nop, Op.AtomicSMin, Op.AtomicUMin])],
  ["atomicMax", modifying([Op.Nop, Op.AtomicSMax, Op.AtomicUMax])],
  ["atomicAnd", modifying(Op.AtomicAnd)],
  ["atomicOr", modifying(Op.AtomicOr)],
  ["atomicXor", modifying(Op.AtomicXor)],
  ["atomicExchange", modifying(Op.AtomicExchange)],
  ["atomicCompareExchangeWeak", atomic(2, Use.Read | Use.Write, compareExchange)],
  ["atomicStoreMin", wide(Op.AtomicUMin)],
  ["atomicStoreMax", wide(Op.AtomicUMax)],
  ["workgroupBarrier", barrier(MemorySemantics.WorkgroupMemory)],
  ["storageBarrier", barrier(MemorySemantics.UniformMemory)],
  [
    "textureBarrier",
    barrier(MemorySemantics.ImageMemory, {
      ...BARRIER,
      feature: "readonly_and_readwrite_storage_textures",
    }),
  ],
  ["workgroupUniformLoad", { facts: { stages: ["compute"] }, check: workgroupUniformLoad }],
];
