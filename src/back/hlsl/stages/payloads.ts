// What ray tracing shaders and task shaders hand on. HLSL wants each to be a struct.

import { NOWHERE } from "../../../base/sources.js";
import { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { wrapEntry } from "../../../ir/emit/control.js";
import { bodyOf, Instruction, numberOf } from "../../../ir/instruction.js";
import { Module } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { PAYLOAD_STORAGE } from "../../../ir/resources.js";
import { Effect } from "../../../ir/traits.js";
import {
  BOOL,
  F32,
  Member,
  pointerTo,
  structOf,
  Type,
  TypeKind,
  U32,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { locationOf } from "../../../ir/varyings.js";
import { contains, reachedBy, rewrite, rewriteModule, walkModule } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../../text/intrinsics.js";
import { HlslContext } from "../context.js";

/** The one variable of a storage class, as a struct. If the source has none, it is made of `type`. */
export function payloadOf(
  { module }: HlslContext,
  storage: StorageClass,
  name: string,
  type?: Type,
): Instruction | undefined {
  const used = reachedBy(module).globals;
  const candidates = module.globals.filter((each) => each.type.storage === storage);
  const variable =
    candidates.find((each) => used.includes(each)) ??
    candidates[0] ??
    (type && module.addGlobal(name, type, storage, NOWHERE));
  if (variable) wrapInStruct(module, variable);
  return variable;
}

function wrapInStruct(module: Module, variable: Instruction): void {
  const { element, storage } = variable.type;
  if (element.kind === TypeKind.Struct) return;
  const name = storage === StorageClass.HitAttributeKHR ? "Attributes" : "Payload";
  variable.type = pointerTo(
    structOf(name, [new Member("value", element, variable.position)]),
    storage,
  );
  rewriteModule(module, ({ op, operands }, builder) => {
    if (operands[0] === variable && op !== Op.ExecuteCallableKHR)
      operands[0] = builder.access(variable, [module.int(0)]);
    return undefined;
  });
}

/** NVIDIA's older instructions, which name a payload by its location. */
const BY_LOCATION: Partial<Record<Opcode, readonly [Op, StorageClass]>> = {
  [Op.TraceNV]: [Op.TraceRayKHR, StorageClass.RayPayloadKHR],
  [Op.ExecuteCallableNV]: [Op.ExecuteCallableKHR, StorageClass.CallableDataKHR],
};

function namePayload({ globals }: Module, call: Instruction): void {
  const { operands } = call;
  const [op, storage] = BY_LOCATION[call.op] ?? [];
  if (!op) return;
  const location = numberOf(operands[operands.length - 1]);
  const candidates = globals.filter(
    (each) => PAYLOAD_STORAGE.includes(each.type.storage) && locationOf(each) === location,
  );
  const payload = candidates.find(({ type }) => type.storage === storage) ?? candidates.at(0);
  if (!payload) return;
  call.op = op;
  operands[operands.length - 1] = payload;
}

export function exchangeRayData(context: HlslContext): void {
  const { module, entry, ports, attributes } = context;
  const { stage } = entry;
  walkModule(module, (each) => namePayload(module, each));
  attributes.push(`shader("${stage.replace("-", "")}")`);
  for (const variable of module.globals)
    if (PAYLOAD_STORAGE.includes(variable.type.storage)) wrapInStruct(module, variable);
  const barycentrics = (): Instruction =>
    payloadOf(context, StorageClass.HitAttributeKHR, "attributes", vectorOf(F32, 2)) as Instruction;
  if (stage === "intersection") {
    const reported = barycentrics();
    walkModule(
      module,
      ({ op, operands }) => op === Op.ReportIntersectionKHR && operands.push(reported),
    );
  } else if (stage !== "ray-generation") {
    const storage =
      stage === "callable"
        ? StorageClass.IncomingCallableDataKHR
        : StorageClass.IncomingRayPayloadKHR;
    ports.set(payloadOf(context, storage, "payload", U32) as Instruction, {
      keywords: "inout ",
      direction: "inout ",
    });
    if (stage.endsWith("hit")) ports.set(barycentrics(), { keywords: "", direction: "" });
  }
}

/** Direct3D wants one call, which every invocation reaches. Any others only note their counts. */
export function dispatchMeshes(context: HlslContext): void {
  const { module, entry } = context;
  const payload = payloadOf(
    context,
    StorageClass.TaskPayloadWorkgroupEXT,
    "payload",
    U32,
  ) as Instruction;
  const dispatch = (builder: Builder, counts: readonly Instruction[]): Instruction =>
    intrinsic(builder, "DispatchMesh", VOID, [...counts, payload], Effect.Anything);
  const calls: Instruction[] = [];
  walkModule(module, (each) => each.op === Op.EmitMeshTasksEXT && calls.push(each));
  const stray = calls.find((call) => !contains(bodyOf(entry.fn), (each) => each === call));
  const isLast = calls.length === 1 && calls[0] === bodyOf(entry.fn).at(-1);
  if (isLast)
    return rewrite(module, entry.fn, (each, builder) =>
      each === calls[0] ? dispatch(builder, each.operands.slice(0, 3)) : undefined,
    );

  const counts = module.addGlobal("meshCounts", vectorOf(U32, 3), StorageClass.Private, NOWHERE);
  const isDone = stray && module.addGlobal("hasDispatched", BOOL, StorageClass.Private, NOWHERE);
  for (const fn of module.functions) {
    const leave = (builder: Builder): Instruction =>
      fn.type === VOID
        ? builder.emit(Op.Return, VOID, [])
        : builder.emit(Op.ReturnValue, VOID, [module.null(fn.type)]);
    rewrite(module, fn, ({ op, type, operands }, builder) => {
      if (op === Op.FunctionCall && isDone) {
        const result = builder.emit(op, type, operands);
        builder.within(builder.if(builder.load(isDone)).blocks[0], () => leave(builder));
        return result;
      }
      if (op !== Op.EmitMeshTasksEXT) return undefined;
      builder.store(
        counts,
        builder.construct(
          counts.type.element,
          operands.slice(0, 3).map((count) => castTo(builder, count, U32)),
        ),
      );
      if (isDone) builder.store(isDone, module.constant(BOOL, true));
      return leave(builder);
    });
  }
  const builder = wrapEntry(module, entry);
  dispatch(
    builder,
    [0, 1, 2].map((axis) => builder.extract(builder.load(counts), axis)),
  );
}

const EVERY_STAGE = "(caller, anyhit, closesthit, miss)";

/** From Shader Model 6.7 on, a ray's payload must say which stages use each of its members. */
export function qualifyPayloads({ module, structs, labels, rayPayloads }: HlslContext): false {
  for (const { type } of module.globals) {
    if (
      type.storage !== StorageClass.RayPayloadKHR &&
      type.storage !== StorageClass.IncomingRayPayloadKHR
    )
      continue;
    rayPayloads.add(structs.canonical(type.element));
  }
  for (const { members } of rayPayloads) {
    for (const member of members) {
      const isPayload =
        member.type.kind === TypeKind.Struct && rayPayloads.has(structs.canonical(member.type));
      if (!isPayload)
        labels.set(member, {
          qualifiers: "",
          semantic: `read${EVERY_STAGE} : write${EVERY_STAGE}`,
        });
    }
  }
  return false;
}
