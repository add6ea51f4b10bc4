// The friendly names that spirv-dis gives to ids: debug names first, then built-ins, then names
// made up from types and constants. The rest keep their numbers.
import { Fault } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { Decoder } from "../binary/decoder.js";
import { denseIdCount } from "../binary/id-table.js";
import { type BinaryModule, HEADER_WORDS } from "../binary/module.js";
import { type NumberType, numberTypeAt } from "../binary/number-type.js";
import { utf8Length } from "../binary/strings.js";
import { BuiltIn, Decoration, Op, OperandKind } from "../grammar/enums.generated.js";
import { enumerantTable } from "../grammar/grammar.js";
import { floatFormat } from "./float-format.js";
import { formatNumber } from "./format-number.js";
import { Char } from "./scanner.js";

const GLSL_BUILT_INS = `Position PointSize ClipDistance CullDistance VertexID InstanceID PrimitiveID
  InvocationID Layer ViewportIndex TessLevelOuter TessLevelInner TessCoord PatchVertices FragCoord
  PointCoord FrontFacing SampleID SamplePosition SampleMask FragDepth HelperInvocation NumWorkGroups
  WorkGroupSize WorkGroupID LocalInvocationID GlobalInvocationID LocalInvocationIndex VertexIndex
  InstanceIndex BaseInstance`;
const PLAIN_BUILT_INS = `WorkDim GlobalSize EnqueuedWorkgroupSize GlobalOffset GlobalLinearId
  SubgroupSize SubgroupMaxSize NumSubgroups NumEnqueuedSubgroups SubgroupId
  SubgroupLocalInvocationId SubgroupEqMaskKHR SubgroupGeMaskKHR SubgroupGtMaskKHR SubgroupLeMaskKHR
  SubgroupLtMaskKHR`;

const builtInNames = lazy(() => {
  const table = enumerantTable(OperandKind.BuiltIn);
  const names = new Map<BuiltIn | undefined, string>();
  for (const name of GLSL_BUILT_INS.split(/\s+/)) {
    names.set(table.named(name.replace("ID", "Id").replace("Group", "group"))?.value, `gl_${name}`);
  }
  for (const name of PLAIN_BUILT_INS.split(/\s+/)) names.set(table.named(name)?.value, name);
  return names;
});

const INTEGER_NAMES: Readonly<Record<number, string | undefined>> = {
  8: "char",
  16: "short",
  32: "int",
  64: "long",
};

function scalarName(type: NumberType): string {
  if (type.isFloat) return floatFormat(type)?.name ?? `fp${type.width}`;
  const name = INTEGER_NAMES[type.width];
  return type.isSigned ? (name ?? `i${type.width}`) : `u${name ?? type.width}`;
}

/** A type's name holds its parts' names, so deep nesting would make them grow without bound. */
const MAX_DERIVED_LENGTH = 4096;

const NOT_IN_NAMES = /\W/gu;

const underscores = (character: string): string => "_".repeat(utf8Length(character));

const sanitized = (name: string): string =>
  /^\w+$/.test(name) ? name : name.replace(NOT_IN_NAMES, underscores) || "_";

const isDigit = (byte: number): boolean => byte >= Char.Zero && byte <= Char.Nine;

export const enumerantName = (kind: OperandKind, value: number): string | undefined =>
  enumerantTable(kind).get(value)?.name;

/** What the decoder's instruction suggests for its own result. */
type Suggest = (instruction: Decoder, names: Names) => string;

const scalarSuggestion: Suggest = ({ words, offset }) =>
  scalarName(numberTypeAt(words, offset) as NumberType);

const SUGGESTIONS: Readonly<Record<number, Suggest | undefined>> = {
  [Op.TypeVoid]: () => "void",
  [Op.TypeBool]: () => "bool",
  [Op.TypeInt]: scalarSuggestion,
  [Op.TypeFloat]: scalarSuggestion,
  [Op.TypeVector]: (it, names) => `v${it.word(2)}${names.of(it.word(1))}`,
  [Op.TypeMatrix]: (it, names) => `mat${it.word(2)}${names.of(it.word(1))}`,
  [Op.TypeArray]: (it, names) => `_arr_${names.of(it.word(1))}_${names.of(it.word(2))}`,
  [Op.TypeRuntimeArray]: (it, names) => `_runtimearr_${names.of(it.word(1))}`,
  [Op.TypeNodePayloadArrayAMDX]: (it, names) => `_payloadarr_${names.of(it.word(1))}`,
  [Op.TypePointer]: (it, names) =>
    `_ptr_${enumerantName(OperandKind.StorageClass, it.word(1))}_${names.of(it.word(2))}`,
  [Op.TypeUntypedPointerKHR]: (it) => `_ptr_${enumerantName(OperandKind.StorageClass, it.word(1))}`,
  [Op.TypePipe]: (it) => `Pipe${enumerantName(OperandKind.AccessQualifier, it.word(1))}`,
  [Op.TypeEvent]: () => "Event",
  [Op.TypeDeviceEvent]: () => "DeviceEvent",
  [Op.TypeReserveId]: () => "ReserveId",
  [Op.TypeQueue]: () => "Queue",
  [Op.TypeOpaque]: (it) => `Opaque_${sanitized(it.string(1))}`,
  [Op.TypePipeStorage]: () => "PipeStorage",
  [Op.TypeNamedBarrier]: () => "NamedBarrier",
  [Op.TypeStruct]: (it) => `_struct_${it.resultId}`,
  [Op.ConstantTrue]: () => "true",
  [Op.ConstantFalse]: () => "false",
  [Op.Constant]: (it, names) => {
    const value = formatNumber(it.words, it.starts[2], it.numberType);
    return `${names.of(it.typeId)}_${/\W/.test(value) ? sanitized(value.replaceAll("-", "n")) : value}`;
  },
};

/** By opcode, 1 if it has a suggestion. This is asked of every instruction. */
const suggesting = lazy(() => {
  const flags = new Uint8Array(0x10000);
  for (const op of Object.keys(SUGGESTIONS)) flags[Number(op)] = 1;
  return flags;
});

export class Names {
  private readonly dense: (string | undefined)[];
  private readonly operands: (string | undefined)[];
  private readonly sparse = new Map<number, string>();
  /** Each name in use, with the next suffix to try for it. */
  private readonly used = new Map<string, number>();

  /** Every id is its number, until `befriend`. */
  constructor(private readonly module: BinaryModule) {
    this.dense = new Array(denseIdCount(module));
    this.operands = new Array(denseIdCount(module));
  }

  /** Without the `%`. */
  of(id: number): string {
    return this.given(id) ?? `${id}`;
  }

  /** With a space and the `%`. It is kept, as text of fewer pieces is quicker to build and to read. */
  asOperand(id: number): string {
    if (id >= this.operands.length) return ` %${this.of(id)}`;
    return (this.operands[id] ??= " %" + this.of(id));
  }

  /** Names what it can: a malformed instruction ends the search, and is left for others to report. */
  befriend(decoder = new Decoder(this.module)): this {
    try {
      if (!this.nameByOpcode(decoder)) this.nameEveryResult(decoder);
    } catch (caught) {
      if (!(caught instanceof Fault)) throw caught;
    }
    decoder.rewind();
    return this;
  }

  /**
   * Decodes only what gives names. It gives up where the other results matter: at a name such as
   * "12", which one of them may have, and at a name out of place, which may come too late for one.
   */
  private nameByOpcode(decoder: Decoder): boolean {
    const { words } = this.module;
    const suggests = suggesting();
    let isPastNames = false;
    for (let offset = HEADER_WORDS; offset < words.length; offset += words[offset] >>> 16 || 1) {
      const op = words[offset] & 0xffff;
      if (op === Op.Name || (op === Op.Decorate && words[offset + 2] === Decoration.BuiltIn)) {
        if (isPastNames) return false;
      } else if (op !== Op.String && op !== Op.ExtInstImport) {
        if (suggests[op] === 0) continue;
        isPastNames = true;
      }
      decoder.seek(offset);
      this.nameFrom(decoder);
      if (op === Op.Name && isDigit(decoder.word(1) & 0xff)) return false;
    }
    return true;
  }

  private nameEveryResult(decoder: Decoder): void {
    this.dense.fill(undefined);
    this.sparse.clear();
    this.used.clear();
    decoder.rewind();
    while (decoder.next()) this.nameFrom(decoder);
  }

  private nameFrom(instruction: Decoder): void {
    const { op, resultId } = instruction;
    if (op === Op.Name) {
      this.claim(instruction.word(0), sanitized(instruction.string(1)));
    } else if (op === Op.Decorate) {
      if (instruction.word(1) !== Decoration.BuiltIn) return;
      const name = builtInNames().get(instruction.word(2));
      if (name) this.claim(instruction.word(0), name);
    } else if (resultId !== 0) {
      const name = SUGGESTIONS[op]?.(instruction, this);
      this.claim(resultId, name && name.length <= MAX_DERIVED_LENGTH ? name : `${resultId}`);
    }
  }

  private given(id: number): string | undefined {
    return id < this.dense.length ? this.dense[id] : this.sparse.get(id);
  }

  /** An id keeps its first name. A name that is taken gets the first free suffix. */
  private claim(id: number, wanted: string): void {
    if (this.given(id) !== undefined) return;
    let name = wanted;
    let suffix = this.used.get(wanted);
    if (suffix !== undefined) {
      do name = `${wanted}_${suffix++}`;
      while (this.used.has(name));
      this.used.set(wanted, suffix);
    }
    this.used.set(name, 0);
    if (id < this.dense.length) this.dense[id] = name;
    else this.sparse.set(id, name);
  }
}
