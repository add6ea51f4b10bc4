// NV's vectors for the layers of a neural network. long-vectors.ts has their operators and constructors.
import { fail } from "../../../base/diagnostics.js";
import { BOOL, containsType, isScalarOrVector, type Type, U32, VOID } from "../../../ir/types.js";
import {
  Capability,
  CooperativeMatrixOperands,
  MemoryModel,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Variable } from "../../shared/tree.js";
import { PARAMETERIZED } from "../syntax/binding.js";
import { accessing, type Arguments, special } from "./arguments.js";
import { containerOf, fixedLength } from "./containers.js";
import { isSignedInteger, parseElement } from "./cooperative-matrices.js";
import { asksFor, emitted, type Family, opcodeOfType } from "./family.js";
import { parseVectorParameters } from "./long-vectors.js";

const COOPERATIVE_VECTOR = "NV_cooperative_vector";

const vectorAt = (args: Arguments, index: number): Expression =>
  args.typed(index, "a coopvecNV", Op.TypeVectorIdEXT);

/** A buffer, the byte at which its numbers start, and how to read them. */
const numbersAt = (args: Arguments, index: number): Expression[] => [
  args.tree.address(args.memory(index, false, false)),
  args.offset(index + 1),
  args.constant(index + 2),
];

/** The interpretations below it have one number in each component. */
const FIRST_PACKED = 1000491000;

const mayBeLength = ({ value }: Expression, vector: Type): boolean =>
  value === undefined || value === (fixedLength(vector) ?? value);

function multiply(hasBias: boolean): (args: Arguments) => Expression {
  return (args) => {
    const { tree } = args;
    const next = hasBias ? 9 : 6;
    args.expect(next + 5);
    const { type } = vectorAt(args, 0);
    const input = vectorAt(args, 1);
    const interpretation = args.constant(2);
    const [rows, columns] = [args.constant(next, U32), args.constant(next + 1, U32)];
    if (!mayBeLength(rows, type)) args.refuse(next, "the length of the result");
    if (Number(interpretation.value) < FIRST_PACKED && !mayBeLength(columns, input.type))
      args.refuse(next + 1, "the length of the input");
    const signs =
      (isSignedInteger(input.type.element)
        ? CooperativeMatrixOperands.MatrixBSignedComponentsKHR
        : 0) |
      (isSignedInteger(type.element)
        ? CooperativeMatrixOperands.MatrixResultSignedComponentsKHR
        : 0);
    const operands = [
      input,
      interpretation,
      ...numbersAt(args, 3),
      ...(hasBias ? numbersAt(args, 6) : []),
      rows,
      columns,
      args.constant(next + 2),
      args.constant(next + 3, BOOL),
      args.integer(next + 4),
      ...(signs ? [tree.literal(signs)] : []),
    ];
    return args.output(
      tree.operation(
        hasBias ? Op.CooperativeVectorMatrixMulAddNV : Op.CooperativeVectorMatrixMulNV,
        type,
        operands,
      ),
    );
  };
}

function loadOrStore(isStore: boolean): (args: Arguments) => Expression {
  return (args) => {
    const { tree } = args;
    args.expect(3);
    const vector = vectorAt(args, 0);
    const array = args.memory(1, isStore);
    const { element } = array.type;
    if (!isScalarOrVector(element) || element.scalar === BOOL)
      args.refuse(1, "an array of numbers or of vectors");
    const access = (op: Op, result: Type, ...stored: Expression[]): Expression =>
      accessing(tree, op, result, array, [args.offset(2), ...stored], (pointer, memory, values) => [
        pointer,
        ...values,
        ...memory,
      ]);
    if (isStore)
      return tree.bind(vector, (stored) => access(Op.CooperativeVectorStoreNV, VOID, stored));
    return args.output(access(Op.CooperativeVectorLoadNV, vector.type));
  };
}

function outerProduct(args: Arguments): Expression {
  const { tree } = args;
  args.expect(7);
  const factors = [vectorAt(args, 0), vectorAt(args, 1)];
  if (factors[0].type.element !== factors[1].type.element)
    args.refuse(1, "a vector with the numbers of the first");
  const operands = [
    ...factors,
    tree.address(args.memory(2, true, false)),
    args.offset(3),
    args.integer(4),
    args.constant(5),
    args.constant(6),
  ];
  return emitted(tree, VOID, operands, (builder, [a, b, pointer, offset, stride, ...how]) =>
    builder.emit(Op.CooperativeVectorOuterProductAccumulateNV, VOID, [
      pointer,
      offset,
      a,
      b,
      ...how,
      stride,
    ]),
  );
}

function reduceSum(args: Arguments): Expression {
  const { tree } = args;
  args.expect(3);
  const operands = [vectorAt(args, 0), tree.address(args.memory(1, true, false)), args.offset(2)];
  return emitted(tree, VOID, operands, (builder, [vector, ...place]) =>
    builder.emit(Op.CooperativeVectorReduceSumAccumulateNV, VOID, [...place, vector]),
  );
}

export const cooperativeVectors = (): Family => ({
  extensions: [["110", COOPERATIVE_VECTOR]],
  types: [["coopvecNV", COOPERATIVE_VECTOR, PARAMETERIZED]],
  constants: [
    [
      COOPERATIVE_VECTOR,
      "int",
      `ComponentTypeFloat16NV=0 ComponentTypeFloat32NV=1 ComponentTypeFloat64NV=2
      ComponentTypeSignedInt8NV=3 ComponentTypeSignedInt16NV=4 ComponentTypeSignedInt32NV=5
      ComponentTypeSignedInt64NV=6 ComponentTypeUnsignedInt8NV=7 ComponentTypeUnsignedInt16NV=8
      ComponentTypeUnsignedInt32NV=9 ComponentTypeUnsignedInt64NV=10
      ComponentTypeSignedInt8PackedNV=1000491000 ComponentTypeUnsignedInt8PackedNV=1000491001
      ComponentTypeFloatE4M3NV=1000491002 ComponentTypeFloatE5M2NV=1000491003
      CooperativeVectorMatrixLayoutRowMajorNV=0 CooperativeVectorMatrixLayoutColumnMajorNV=1
      CooperativeVectorMatrixLayoutInferencingOptimalNV=2
      CooperativeVectorMatrixLayoutTrainingOptimalNV=3`,
    ],
  ],
  specials: [
    special("coopVecMatMulNV", COOPERATIVE_VECTOR, multiply(false)),
    special("coopVecMatMulAddNV", COOPERATIVE_VECTOR, multiply(true)),
    special("coopVecLoadNV", COOPERATIVE_VECTOR, loadOrStore(false)),
    special("coopVecStoreNV", COOPERATIVE_VECTOR, loadOrStore(true)),
    special("coopVecOuterProductAccumulateNV", COOPERATIVE_VECTOR, outerProduct),
    special("coopVecReduceSumAccumulateNV", COOPERATIVE_VECTOR, reduceSum),
  ],

  start(unit) {
    if (asksFor(unit, COOPERATIVE_VECTOR) && unit.cursor.mentions(/^coopvecNV$/))
      unit.module.memoryModel = MemoryModel.Vulkan;
  },

  type(unit, keyword) {
    if (keyword !== "coopvecNV") return undefined;
    const [element, length] = parseVectorParameters(unit, () => parseElement(unit));
    unit.module.capabilities.add(Capability.CooperativeVectorNV);
    return containerOf(unit, keyword, Op.TypeVectorIdEXT, element, [length]);
  },

  qualify({ language }, target) {
    const isShared = target instanceof Variable && target.storage === StorageClass.Workgroup;
    if (!isShared || language.allows("EXT_long_vector")) return;
    if (containsType(target.type, (part) => opcodeOfType(part) === Op.TypeVectorIdEXT))
      fail("bad-type", "a cooperative vector cannot be in shared memory", target.position);
  },
});
