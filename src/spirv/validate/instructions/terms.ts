// The named terms of signatures.ts.
import { BuiltIn, Decoration, Op, StorageClass } from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { countsAgree, Form, Kind, type Type } from "../type.js";
import { haveSameExtent, SHARED_STORAGE } from "./cooperative.js";
import { describeImage } from "./image-access.js";
import { checkExecutionScope, checkMemoryScope, checkScope } from "./synchronization.js";

/** `value` is the operand, or `user` itself when the term is about the result. */
type Test = (type: Type, user: Instruction, value: Instruction) => boolean;

export interface Term {
  /** Completes "must". */
  readonly demand: string;
  readonly test: Test;
}

const firstType = (user: Instruction): Type => user.typeOf(user.op === Op.ExtInst ? 2 : 0);

const isExponentOf = (exponent: Type, { count }: Type): boolean =>
  exponent.isScalarOrVector(Kind.Int) && exponent.width <= 32 && exponent.count === count;

const is = (op: Op, noun: string): Term => ({
  demand: `be ${noun}`,
  test: (type) => type.op === op,
});

const variableIn = (noun: string, ...classes: StorageClass[]): Term => ({
  demand: `be a ${noun} variable`,
  test: (type, _, value) => value.isVariable && classes.includes(type.storage),
});

const pointsTo = (noun: string, ...ops: Op[]): Term => ({
  demand: `point to ${noun}`,
  test: (type) => type.isPointer && ops.includes(type.element.op),
});

/** DebugInfoNone can stand in for any record. */
const debugRecord = (noun: string, names: RegExp): Term => ({
  demand: `be ${noun}`,
  test: (_, user, value) => {
    if (value.op !== Op.ExtInst && value.op !== Op.ExtInstWithForwardRefsKHR) return false;
    const name = user.module.imports.get(value.word(0))?.instructions.get(value.word(1))?.name;
    return name === "DebugInfoNone" || names.test(name ?? "");
  },
});

/** For operands whose rules have messages of their own. */
const checkedBy = (check: (user: Instruction, value: Instruction) => unknown): Term => ({
  demand: "",
  test: (_, user, value) => {
    check(user, value);
    return true;
  },
});

const term = (demand: string, test: Test): Term => ({ demand, test });

export const createTerms = (): Readonly<Record<string, Term>> => ({
  // Against the result type
  result: term("have the result type", (type, user) => type === user.type),
  count: term("have as many components as the result", (type, { type: result }) =>
    (type.form | result.form) & Form.CooperativeMatrix
      ? haveSameExtent(type, result)
      : type.form === result.form && countsAgree(type.count, result.count),
  ),
  columns: term(
    "match the result in its number of columns",
    (type, user) => type.count === user.type.count,
  ),
  width: term("have the result's bit width", (type, user) => type.width === user.type.width),
  otherWidth: term(
    "differ from the result in bit width",
    (type, { type: result }) =>
      type.width !== result.width || (type.kind === Kind.Float && type.scalar !== result.scalar),
  ),
  scalar: term(
    "have the result's component type",
    (type, user) => type.scalar === user.type.scalar,
  ),
  component: term("be of the result's component type", (type, user) => type === user.type.scalar),
  element: term("be of the result's column type", (type, user) => type === user.type.element),
  rows: term("have the result's column type", (type, user) => type.element === user.type.element),
  elements: term(
    "have the result's element type",
    (type, user) => type.element === user.type.element,
  ),
  size: term("have the result's size", ({ count, widest }, { type: result }) =>
    countsAgree(count * widest, result.count * result.widest),
  ),
  column: term("have columns of the result type", (type, user) => type.element === user.type),
  ofResult: term("have components of the result type", (type, user) => type.scalar === user.type),
  ofImage: term("hold an image of the result type", (type, user) => type.element === user.type),
  member: term(
    "have the type of the result's first member",
    (type, user) => type === user.type.members[0],
  ),
  pointsToResult: term(
    "point to the result type",
    (type, user) =>
      type.op === Op.TypeUntypedPointerKHR || (type.isPointer && type.element === user.type),
  ),
  pointsToExponent: term(
    "point to as many 32-bit integers as the result has components",
    (type, user) => type.isPointer && isExponentOf(type.element, user.type),
  ),

  // Against the first operand
  first: term("have the type of the first operand", (type, user) => type === firstType(user)),
  firstWidth: term(
    "have the bit width of the first operand",
    (type, user) => type.width === firstType(user).width,
  ),
  pointee: term("have the type that the first operand points to", (type, user) => {
    const pointer = firstType(user);
    return pointer.op === Op.TypeUntypedPointerKHR || pointer.element === type;
  }),

  // Types
  void: is(Op.TypeVoid, "void"),
  nonVoid: term("not be void", (type) => type.op !== Op.TypeVoid),
  pointer: term("be a pointer", (type) => type.isPointer),
  untyped: is(Op.TypeUntypedPointerKHR, "an untyped pointer"),
  buffer: term(
    "point into Uniform or StorageBuffer storage",
    ({ storage }) => storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer,
  ),
  numbers: term(
    "point to an array of scalars or vectors in Workgroup, StorageBuffer or PhysicalStorageBuffer storage",
    ({ op, storage, element }) =>
      SHARED_STORAGE.includes(storage) &&
      (op === Op.TypeUntypedPointerKHR ||
        (element.isArray && element.element.isScalarOrVector(Kind.Number))),
  ),
  vectorId: is(Op.TypeVectorIdEXT, "a cooperative vector"),
  cooperative: term("be a cooperative matrix", (type) => type.form === Form.CooperativeMatrix),
  square: term("be square", (type) => type.count === type.element.count),
  pair: term(
    "be a struct of two members of one type",
    ({ op, members }) => op === Op.TypeStruct && members.length === 2 && members[0] === members[1],
  ),
  withExponent: term(
    "be a struct of floats and as many 32-bit integers",
    ({ op, members }) =>
      op === Op.TypeStruct && members.length === 2 && isExponentOf(members[1], members[0]),
  ),
  computable: term(
    "not hold 8- or 16-bit numbers without the Int8, Int16 or Float16 capability",
    (type, user) => (type.holds & user.module.storageOnly) === 0,
  ),
  vulkan32: term(
    "be 32 bits wide in Vulkan",
    (type, user) =>
      type.width === 32 ||
      !user.module.isVulkan ||
      user.module.allows("allow-vulkan-32-bit-bitwise"),
  ),
  reserved: term("be left out: the instruction is reserved", () => false),
  image: is(Op.TypeImage, "an image"),
  sampler: is(Op.TypeSampler, "a sampler"),
  sampledImage: is(Op.TypeSampledImage, "a sampled image"),
  singleSampled: term(
    "be a sampled image that is not multisampled",
    (type) => type.op === Op.TypeSampledImage && !describeImage(type).isMultisampled,
  ),
  tensorLayout: is(Op.TypeTensorLayoutNV, "a tensor layout"),
  tensorView: is(Op.TypeTensorViewNV, "a tensor view"),
  tensor: is(Op.TypeTensorARM, "a tensor"),
  accelerator: is(Op.TypeAccelerationStructureKHR, "an acceleration structure"),
  rayQuery: pointsTo("a ray query", Op.TypeRayQueryKHR),
  hitObject: pointsTo("a hit object", Op.TypeHitObjectNV, Op.TypeHitObjectEXT),
  input: term("point into Input storage", (type) => type.storage === StorageClass.Input),

  // Definitions
  label: term("be a label", (_, __, value) => value.op === Op.Label),
  constant: term("be a constant", (_, __, value) => hasTrait(value, Trait.Constant)),
  lane: term(
    "be a constant before SPIR-V 1.5",
    (_, { module }, value) =>
      module.version >= SpirvVersion.V1_5 || hasTrait(value, Trait.Constant),
  ),
  rayPayload: variableIn(
    "RayPayloadKHR or IncomingRayPayloadKHR",
    StorageClass.RayPayloadKHR,
    StorageClass.IncomingRayPayloadKHR,
  ),
  callableData: variableIn(
    "CallableDataKHR or IncomingCallableDataKHR",
    StorageClass.CallableDataKHR,
    StorageClass.IncomingCallableDataKHR,
  ),
  hitAttributes: variableIn(
    "HitObjectAttributeNV or HitObjectAttributeEXT",
    StorageClass.HitObjectAttributeNV,
    StorageClass.HitObjectAttributeEXT,
  ),
  taskPayload: variableIn("TaskPayloadWorkgroupEXT", StorageClass.TaskPayloadWorkgroupEXT),
  resourceHeap: term(
    "be an untyped pointer into the ResourceHeapEXT built-in",
    (type, _, { root }) =>
      type.op === Op.TypeUntypedPointerKHR &&
      (!root.isVariable || root.decoration(Decoration.BuiltIn) === BuiltIn.ResourceHeapEXT),
  ),
  string: term("be an OpString", (_, __, value) => value.op === Op.String),
  function: term("be an OpFunction", (_, __, value) => value.op === Op.Function),
  debugSource: debugRecord("a DebugSource", /^DebugSource$/),
  debugType: debugRecord("a debug type", /^DebugType/),
  debugScope: debugRecord(
    "a lexical scope",
    /^Debug(CompilationUnit|Function|LexicalBlock|TypeComposite)/,
  ),
  debugFunction: debugRecord("a DebugFunction", /^DebugFunction$/),
  debugLocal: debugRecord("a DebugLocalVariable", /^DebugLocalVariable$/),
  debugExpression: debugRecord("a DebugExpression", /^DebugExpression$/),
  debugInlinedAt: debugRecord("a DebugInlinedAt", /^DebugInlinedAt$/),
  scope: checkedBy(checkScope),
  memoryScope: checkedBy(checkMemoryScope),
  executionScope: checkedBy((user, scope) => checkExecutionScope(user, scope, false)),
  groupScope: checkedBy((user, scope) => checkExecutionScope(user, scope, true)),
});
