// Small extensions that belong to no family: clocks, aborts, barriers, indices, atomics and casts.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Layout, SCALAR } from "../../../ir/layout.js";
import { Ir } from "../../../ir/opcodes.js";
import {
  BOOL,
  F16,
  I64,
  I8,
  type ImageShape,
  isAggregate,
  isRuntimeArray,
  Member,
  structOf,
  Type,
  TypeKind,
  U32,
  U64,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import {
  Capability,
  Decoration,
  ExecutionMode,
  ImageFormat,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { convert } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import { type Atomic, ATOMICS, onMemory } from "../builtins/atomics.js";
import { byValue, highp } from "../builtins/call.js";
import { imageRow, locator, onTexel } from "../builtins/images.js";
import type { Build, OverloadsFor, Row } from "../builtins/row.js";
import { controlBarrier, scopedBarrier } from "../builtins/stage-functions.js";
import { construct } from "../expressions/constructors.js";
import { enterExpression, parseMessage, parseUnary } from "../expressions/parser.js";
import { element, length } from "../expressions/selections.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { WORKGROUP_STAGES } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import { parseTypeName } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { Meaning } from "../syntax/binding.js";
import { asksFor, type Family, hasPragma, stringWords } from "./family.js";

const ABORT = "EXT_abort";
const SPLIT_BARRIER = "EXT_split_barrier";
const WIDE_INDICES = "EXT_shader_64bit_indexing";
const UNSIZED = "EXT_uniform_buffer_unsized_array";
const HALF_ATOMICS = "NV_shader_atomic_fp16_vector";
const CASTS = "NV_explicit_typecast";
const BANKS = "NV_push_constant_bank";
const INTEGERS = "INTEL_shader_integer_functions2";

const clock = (scope: Scope): Build =>
  highp(({ tree, result }) => tree.operation(Op.ReadClockKHR, result, [tree.uint(scope)]));

/** A message is a struct in scalar layout: the format, padded with zeros, and then the values. */
function parseAbort(unit: Unit, _: string, position: Position): Expression {
  const { cursor, tree, module } = unit;
  cursor.expect(Token.LeftParen);
  const [format, given] = cursor.accept(Token.RightParen) ? ["", []] : parseMessage(unit);
  tree.position = position;
  const words = stringWords(format);
  const textType = (stride: number): Type => {
    const type = Object.assign(new Type(TypeKind.Array, I8), { count: words.length * 4, stride });
    decorate(type, Decoration.UTFEncodedKHR);
    return type;
  };
  const data = module.create(
    Ir.ForeignConstant,
    textType(0),
    [Op.ConstantDataKHR, ...words].map((word) => module.literal(word)),
    position,
  );
  const values = [
    tree.verbatim(data),
    ...given.map((value) => (value.type.scalar === BOOL ? convert(tree, value, U32) : value)),
  ];
  const message = structOf(
    "",
    values.map(({ type }) => new Member("", type, position)),
  );
  const stored = new Layout(module, SCALAR).place(message).type;
  stored.members[0].type = textType(1);
  return tree.operation(Op.AbortKHR, VOID, [
    tree.verbatim(module.typeOperand(stored)),
    tree.construct(message, values),
  ]);
}

/**
 * SPIR-V's grammar has split barriers only for OpenCL. It is as right to order memory on arrival,
 * and to let the invocations meet where they wait.
 */
function splitBarrierRows(): Row[] {
  const shared = (order: MemorySemantics): number => MemorySemantics.WorkgroupMemory | order;
  const scoped = "void (const int, const int, const int, const int)";
  const release: Build = ({ tree }) =>
    tree.operation(Op.MemoryBarrier, VOID, [
      tree.uint(Scope.Workgroup),
      tree.uint(shared(MemorySemantics.Release)),
    ]);
  const scopedRelease: Build = (site) =>
    site.args[3].value === 0
      ? site.tree.discarded([])
      : scopedBarrier(Op.MemoryBarrier)({ ...site, args: site.args.slice(1) });
  return [
    ["controlBarrierArrive", "void ()", release],
    ["controlBarrierArrive", scoped, scopedRelease],
    [
      "controlBarrierWait",
      "void ()",
      (site) =>
        controlBarrier(site, Scope.Workgroup, Scope.Workgroup, shared(MemorySemantics.Acquire)),
    ],
    ["controlBarrierWait", scoped, scopedBarrier(Op.ControlBarrier)],
  ];
}

const HALF_FORMATS: Partial<Record<ImageFormat, number>> = {
  [ImageFormat.Rg16f]: 2,
  [ImageFormat.Rgba16f]: 4,
};

function halfAtomicRows(atomic: Atomic): Row[] {
  const onTexels: OverloadsFor = (image) => {
    const count = HALF_FORMATS[(image.image as ImageShape).format];
    const type = vectorOf(F16, count ?? 1);
    return count ? [byValue(type, [...locator(image), type], onTexel(atomic))] : [];
  };
  const signatures = "f16vec2 (ref f16vec2, f16vec2); f16vec4 (ref f16vec4, f16vec4)";
  return [
    [`atomic${atomic.suffix}`, signatures, onMemory(atomic)],
    imageRow(`imageAtomic${atomic.suffix}`, onTexels),
  ];
}

function integerRows(): Row[] {
  const ofTwo = "W (W, W); L (L, L); E (E, E)";
  const differences = [16, 32, 64].map(
    (bits) =>
      `uint${bits}_tN (int${bits}_tN, int${bits}_tN); uint${bits}_tN (uint${bits}_tN, uint${bits}_tN)`,
  );
  return [
    ["countLeadingZeros", "U (U)", Op.UCountLeadingZerosINTEL],
    ["countTrailingZeros", "U (U)", Op.UCountTrailingZerosINTEL],
    ["absoluteDifference", differences.join("; "), [Op.Nop, Op.AbsISubINTEL, Op.AbsUSubINTEL]],
    ["addSaturate", ofTwo, [Op.Nop, Op.IAddSatINTEL, Op.UAddSatINTEL]],
    ["subtractSaturate", ofTwo, [Op.Nop, Op.ISubSatINTEL, Op.USubSatINTEL]],
    ["average", ofTwo, [Op.Nop, Op.IAverageINTEL, Op.UAverageINTEL]],
    ["averageRounded", ofTwo, [Op.Nop, Op.IAverageRoundedINTEL, Op.UAverageRoundedINTEL]],
    ["multiply32x16", "W (W, W)", [Op.Nop, Op.IMul32x16INTEL, Op.UMul32x16INTEL]],
  ];
}

/** `(vec3) x` */
function parseCast(unit: Unit): Expression | undefined {
  const { cursor, scopes, tree } = unit;
  if (
    !cursor.at(Token.LeftParen) ||
    cursor.peek(1) !== Token.Identifier ||
    cursor.peek(2) !== Token.RightParen
  )
    return undefined;
  const { meaning } = scopes.lookUp(cursor.words[cursor.index + 1]);
  if ((meaning !== Meaning.Type && meaning !== Meaning.UserType) || !unit.language.allows(CASTS))
    return undefined;
  const position = cursor.advance();
  const type = parseTypeName(unit);
  cursor.expect(Token.RightParen);
  if (isAggregate(type))
    fail("bad-constructor", `nothing can be cast to ${typeName(type)}`, position);
  enterExpression(unit);
  const operand = parseUnary(unit);
  unit.expressionNesting--;
  tree.position = position;
  return construct(unit, type, [operand]);
}

export const utilities = (): Family => ({
  extensions: [
    [NOT_WEBGL, `${ABORT} ${SPLIT_BARRIER} ${WIDE_INDICES} ${UNSIZED} EXT_shader_realtime_clock`],
    [
      "110",
      `${HALF_ATOMICS} ${CASTS} ${BANKS} ${INTEGERS} ARB_shader_clock NV_shader_atomic_int64`,
    ],
  ],
  layouts: [[BANKS, "bank= member_offset="]],
  decorations: [
    ["bank", Decoration.BankNV, StorageClass.PushConstant],
    ["member_offset", Decoration.MemberOffsetNV, StorageClass.PushConstant],
  ],
  specials: [["abortEXT", ABORT, parseAbort]],
  functions: [
    [
      "ARB_shader_clock",
      [
        ["clock2x32ARB", "uvec2 ()", clock(Scope.Subgroup)],
        ["clockARB", "uint64_t ()", clock(Scope.Subgroup)],
      ],
    ],
    [
      "EXT_shader_realtime_clock",
      [
        ["clockRealtime2x32EXT", "uvec2 ()", clock(Scope.Device)],
        ["clockRealtimeEXT", "uint64_t ()", clock(Scope.Device)],
      ],
    ],
    [`${SPLIT_BARRIER} & ${WORKGROUP_STAGES}`, splitBarrierRows()],
    [
      HALF_ATOMICS,
      ATOMICS.filter(({ forFloats, suffix }) => forFloats && !/Load|Store/.test(suffix)).flatMap(
        halfAtomicRows,
      ),
    ],
    [INTEGERS, integerRows()],
  ],
  needs: [[WIDE_INDICES, /^length64$/, Capability.Shader64BitIndexingEXT]],

  finish(unit) {
    if (asksFor(unit, WIDE_INDICES) && hasPragma(unit, "shader_64bit_indexing"))
      unit.stageLayout.addMode(ExecutionMode.Shader64BitIndexingEXT);
  },

  primary: parseCast,

  element(unit, base, index) {
    if (index.type !== U32 || !isRuntimeArray(base.type) || !unit.language.allows(WIDE_INDICES))
      return undefined;
    return hasPragma(unit, "promote_uint32_indices")
      ? element(unit, base, convert(unit.tree, index, U64))
      : undefined;
  },

  method: (unit, base, name) => (name === "length64" ? length(unit, base, I64) : undefined),
});
