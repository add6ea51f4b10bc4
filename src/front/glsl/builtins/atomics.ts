// Atomic operations on buffers and shared memory. Those on images are built from the same table.
import { fail } from "../../../base/diagnostics.js";
import type { Type } from "../../../ir/types.js";
import { MemorySemantics, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { ByScalar } from "../../shared/operators.js";
import {
  Access,
  baseOf,
  type Expression,
  isSelection,
  Kind,
  Precision,
} from "../../shared/tree.js";
import { checkWritable } from "../expressions/places.js";
import { allOf, type Availability } from "../language/language.js";
import { opcodeOf, withPrecision } from "./call.js";
import { givenScope, givenSemantics, widestScope } from "./memory-order.js";
import type { Build, CallSite, Group, Row } from "./row.js";

export interface Atomic {
  readonly suffix: string;
  readonly op: Op | ByScalar;
  readonly valueCount: number;
  /** Where it takes floats, if it does. */
  readonly forFloats?: Availability;
}

export const SCOPED = "KHR_memory_scope_semantics";
const FLOAT = "EXT_shader_atomic_float";
const FLOAT_2 = "EXT_shader_atomic_float2";

export const ATOMICS: readonly Atomic[] = [
  {
    suffix: "Add",
    op: [Op.AtomicFAddEXT, Op.AtomicIAdd, Op.AtomicIAdd],
    valueCount: 1,
    forFloats: FLOAT,
  },
  {
    suffix: "Min",
    op: [Op.AtomicFMinEXT, Op.AtomicSMin, Op.AtomicUMin],
    valueCount: 1,
    forFloats: FLOAT_2,
  },
  {
    suffix: "Max",
    op: [Op.AtomicFMaxEXT, Op.AtomicSMax, Op.AtomicUMax],
    valueCount: 1,
    forFloats: FLOAT_2,
  },
  { suffix: "And", op: Op.AtomicAnd, valueCount: 1 },
  { suffix: "Or", op: Op.AtomicOr, valueCount: 1 },
  { suffix: "Xor", op: Op.AtomicXor, valueCount: 1 },
  { suffix: "Exchange", op: Op.AtomicExchange, valueCount: 1, forFloats: FLOAT },
  { suffix: "CompSwap", op: Op.AtomicCompareExchange, valueCount: 2 },
  { suffix: "Load", op: Op.AtomicLoad, valueCount: 0, forFloats: FLOAT },
  { suffix: "Store", op: Op.AtomicStore, valueCount: 1, forFloats: FLOAT },
];

/** A scope, then storage and order for each outcome. Loads and stores cannot go without. */
export function scopeCounts({ op, valueCount }: Atomic): number[] {
  const count = valueCount === 2 ? 5 : 3;
  return op === Op.AtomicLoad || op === Op.AtomicStore ? [count] : [0, count];
}

/** `rest` are the arguments after those that say where the memory is. */
export function atomicOperation(
  site: CallSite,
  { op, valueCount }: Atomic,
  pointer: Expression,
  scalar: Type,
  rest: readonly Expression[],
): Expression {
  const { unit, tree, args, result } = site;
  const [scope, ...masks] = rest.slice(valueCount);
  const isVolatile = unit.usesMemoryModel && args[0].access & Access.Volatile;
  const semantics = (outcome: number): Expression => {
    const [storage, order] = masks.slice(outcome * 2);
    const given = scope ? givenSemantics(site, storage, order) : tree.uint(MemorySemantics.Relaxed);
    if (!isVolatile) return given;
    return tree.operation(Op.BitwiseOr, given.type, [
      given,
      tree.filled(given.type, MemorySemantics.Volatile),
    ]);
  };
  const operate = (values: readonly Expression[]): Expression => {
    const operands = [pointer, scope ? givenScope(site, scope) : widestScope(site), semantics(0)];
    if (valueCount === 2) operands.push(semantics(1));
    const operation = tree.operation(opcodeOf(op, scalar), result, [...operands, ...values]);
    return withPrecision(operation, Precision.High);
  };
  const values = rest.slice(0, valueCount);
  // SPIR-V takes the value to compare with last, and GLSL first.
  return valueCount === 2
    ? tree.bindAll(values, (bound) => operate(bound.reverse()))
    : operate(values);
}

const ATOMIC_STORAGE = [
  StorageClass.StorageBuffer,
  StorageClass.Workgroup,
  StorageClass.TaskPayloadWorkgroupEXT,
];

export function onMemory(atomic: Atomic): Build {
  return (site) => {
    const { unit, tree, name, args } = site;
    const [place, ...rest] = args;
    const { kind, variable } = baseOf(place);
    const isShared =
      kind === Kind.Variable && variable && ATOMIC_STORAGE.includes(variable.storage);
    if (!isShared && kind !== Kind.Dereference) {
      fail(
        "bad-argument",
        `${name} needs a member of a buffer or a shared variable`,
        place.position,
      );
    }
    if (atomic.op !== Op.AtomicLoad) checkWritable(unit, place, place.position);
    const operate = (pointer: Expression): Expression =>
      atomicOperation(site, atomic, pointer, place.type, rest);
    const address = tree.address(place);
    // Two values are computed ahead of the instruction, and must still follow the place's indices.
    return atomic.valueCount === 2 && isSelection(place)
      ? tree.bind(address, operate)
      : operate(address);
  };
}

export const resultOf = <T>({ op }: Atomic, scalar: T, nothing: T): T =>
  op === Op.AtomicStore ? nothing : scalar;

function rowsOf(atomic: Atomic): Row[] {
  const { suffix, valueCount, forFloats } = atomic;
  const families: [string, Availability | undefined][] = [
    ["w", ""],
    ["l", `EXT_shader_atomic_int64 NV_shader_atomic_int64 ${SCOPED}`],
    ["float", forFloats],
    ["double", forFloats],
    ["float16_t", forFloats && FLOAT_2],
  ];
  return families.flatMap(([type, availability]) =>
    scopeCounts(atomic).flatMap((count): Row[] => {
      if (availability === undefined) return [];
      const list = `ref ${type}${`, ${type}`.repeat(valueCount)}${", const int".repeat(count)}`;
      const signature = `${resultOf(atomic, type, "void")} (${list})`;
      return [
        [`atomic${suffix}`, signature, onMemory(atomic), allOf(availability, count ? SCOPED : "")],
      ];
    }),
  );
}

export const atomicFunctions = (): Group[] => [
  ["430 310es ARB_shader_storage_buffer_object ARB_compute_shader", ATOMICS.flatMap(rowsOf)],
];
