// The layouts and views by which NV_cooperative_matrix2 loads and stores parts of a tensor.
import { fail } from "../../../base/diagnostics.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { BOOL, I32, type Type, TypeKind, U32, vectorOf, VOID } from "../../../ir/types.js";
import {
  Capability,
  MemoryAccess,
  Op,
  TensorAddressingOperands,
} from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Precision } from "../../shared/tree.js";
import type { Special } from "../builtins/row.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { PARAMETERIZED } from "../syntax/binding.js";
import { accessing, type Arguments, special } from "./arguments.js";
import { hasSignature, matrixAt, NV_2 } from "./cooperative-matrices.js";
import {
  declaredType,
  type Family,
  parseTypeConstant,
  parseTypeParameters,
  typeConstant,
} from "./family.js";

const DECODE_VECTOR = "NV_cooperative_matrix_decode_vector";
const MAX_DIMENSIONS = 5;
const MAX_CLAMP_MODE = 4;
const LAYOUT = "tensorLayoutNV";
const VIEW = "tensorViewNV";

function tensorType(
  unit: Unit,
  keyword: string,
  [first, second, ...permutation]: readonly Expression[],
): Type {
  const { module, tree } = unit;
  const refuse = (problem: string): never =>
    fail("bad-type", `${keyword} ${problem}`, tree.position);
  const dimensions = typeConstant(unit, first);
  const count = numberOf(dimensions);
  if (!(count >= 1 && count <= MAX_DIMENSIONS))
    refuse(`has from 1 to ${MAX_DIMENSIONS} dimensions`);
  const operands = [dimensions];
  if (keyword === LAYOUT) {
    if (permutation.length > 0 || Number(second?.value) > MAX_CLAMP_MODE)
      refuse("takes dimensions and a clamp mode");
    operands.push(second ? typeConstant(unit, second) : module.uint(0));
  } else {
    const order = Array.from({ length: count }, (_, i) =>
      Number(permutation[i] ? permutation[i].value : i),
    );
    if (permutation.length > count || !order.every((_, i) => order.includes(i)))
      refuse("needs a permutation of its dimensions");
    operands.push(second ? typeConstant(unit, second, BOOL) : module.constant(BOOL, false));
    operands.push(...order.map((dimension) => module.uint(dimension)));
  }
  const type = declaredType(
    unit,
    keyword,
    keyword === LAYOUT ? Op.TypeTensorLayoutNV : Op.TypeTensorViewNV,
    operands,
  );
  // It is a value like any other, which is assigned and returned.
  type.holdsHandle = false;
  return type;
}

const dimensionsOf = ({ type }: Expression): number =>
  numberOf((type.definition as Instruction).operands[0]);

const layoutAt = (args: Arguments, index: number): Expression =>
  args.typed(index, `a ${LAYOUT}`, Op.TypeTensorLayoutNV);
const viewAt = (args: Arguments, index: number): Expression =>
  args.typed(index, `a ${VIEW}`, Op.TypeTensorViewNV);

function creator(name: string, keyword: string, op: Op): Special {
  return special(name, NV_2, (args) => {
    args.expect(1, Infinity);
    const parameters = args.all.map(({ type }, i) =>
      args.constant(i, type === BOOL || type === I32 ? type : U32),
    );
    return args.tree.operation(op, tensorType(args.unit, keyword, parameters), []);
  });
}

/** `countFor` says how many numbers it takes for so many dimensions. */
function setter(
  name: string,
  op: Op,
  countFor = (dimensions: number): number => dimensions,
): Special {
  return special(name, NV_2, (args) => {
    args.expect(1, Infinity);
    const old = (name.includes("View") ? viewAt : layoutAt)(args, 0);
    args.expect(1 + countFor(dimensionsOf(old)));
    const numbers = args.all.slice(1).map((_, i) => args.integer(i + 1));
    return args.tree.operation(op, old.type, [old, ...numbers]);
  });
}

/** A function that is given a block of the tensor, and gives one number of it or a few. */
function decoder(
  args: Arguments,
  index: number,
  results: readonly Type[],
  dimensions: number,
): Expression {
  const coordinates = args.unit.module.arrayOf(U32, dimensions);
  const what = `${typeName(results[0])} f(Reference, uint[${dimensions}], uint[${dimensions}])`;
  return args.function(index, what, (fn) => {
    const [block] = fn.parameters;
    return (
      block?.kind === TypeKind.Pointer &&
      results.some((result) => hasSignature(fn, result, [block, coordinates, coordinates]))
    );
  });
}

function loadOrStore(isStore: boolean): (args: Arguments) => Expression {
  return (args) => {
    const { unit, tree } = args;
    const hasView = args.isTyped(4, Op.TypeTensorViewNV);
    const end = hasView ? 5 : 4;
    const decoders = isStore ? 0 : unit.language.allows(DECODE_VECTOR) ? 2 : 1;
    args.expect(4, end + decoders);
    const matrix = matrixAt(args, 0);
    const { type } = matrix;
    const first = args.elementOfMemory(1, isStore, args.count === end);
    const layout = layoutAt(args, 3);
    const further = hasView ? [viewAt(args, 4)] : [];
    let mask = hasView ? TensorAddressingOperands.TensorView : TensorAddressingOperands.None;
    if (args.count > end) {
      further.push(decoder(args, end, [type.element], dimensionsOf(layout)));
      mask |= TensorAddressingOperands.DecodeFunc;
      unit.module.capabilities.add(Capability.CooperativeMatrixBlockLoadsNV);
    }
    // A driver may always call the first function in place of the second, which SPIR-V's grammar lacks.
    if (args.count > end + 1)
      decoder(
        args,
        end + 1,
        [2, 4, 8].map((count) => vectorOf(type.element, count)),
        dimensionsOf(layout),
      );

    const access = (op: Op, result: Type, object: Expression): Expression =>
      accessing(
        tree,
        op,
        result,
        first,
        [object, layout, ...further],
        (pointer, memory, values) => [
          pointer,
          ...values.slice(0, 2),
          ...(memory.length > 0 ? memory : [unit.module.literal(MemoryAccess.None)]),
          unit.module.literal(mask),
          ...values.slice(2),
        ],
      );
    if (isStore)
      return tree.bind(matrix, (stored) => access(Op.CooperativeMatrixStoreTensorNV, VOID, stored));
    return args.output(
      access(Op.CooperativeMatrixLoadTensorNV, type, tree.current(type, Precision.None)),
    );
  };
}

export const tensorAddressing = (): Family => ({
  extensions: [["110", DECODE_VECTOR]],
  types: [
    [LAYOUT, NV_2, PARAMETERIZED],
    [VIEW, NV_2, PARAMETERIZED],
  ],
  constants: [
    [
      NV_2,
      "int",
      `CooperativeMatrixClampModeUndefinedNV=0 CooperativeMatrixClampModeConstantNV=1
      CooperativeMatrixClampModeClampToEdgeNV=2 CooperativeMatrixClampModeRepeatNV=3
      CooperativeMatrixClampModeMirrorRepeatNV=4`,
    ],
  ],
  specials: [
    creator("createTensorLayoutNV", LAYOUT, Op.CreateTensorLayoutNV),
    setter("setTensorLayoutBlockSizeNV", Op.TensorLayoutSetBlockSizeNV),
    setter("setTensorLayoutDimensionNV", Op.TensorLayoutSetDimensionNV),
    setter("setTensorLayoutStrideNV", Op.TensorLayoutSetStrideNV),
    setter("setTensorLayoutClampValueNV", Op.TensorLayoutSetClampValueNV, () => 1),
    setter("sliceTensorLayoutNV", Op.TensorLayoutSliceNV, (dimensions) => dimensions * 2),
    creator("createTensorViewNV", VIEW, Op.CreateTensorViewNV),
    setter("setTensorViewDimensionsNV", Op.TensorViewSetDimensionNV),
    setter("setTensorViewStrideNV", Op.TensorViewSetStrideNV),
    setter("setTensorViewClipNV", Op.TensorViewSetClipNV, () => 4),
    special("coopMatLoadTensorNV", NV_2, loadOrStore(false)),
    special("coopMatStoreTensorNV", NV_2, loadOrStore(true)),
  ],

  type(unit, keyword) {
    if (keyword !== LAYOUT && keyword !== VIEW) return undefined;
    const parameters: Expression[] = [];
    parseTypeParameters(unit, () => parameters.push(parseTypeConstant(unit)));
    return tensorType(unit, keyword, parameters);
  },
});
