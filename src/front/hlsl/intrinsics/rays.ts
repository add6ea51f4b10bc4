// Ray tracing, and ray queries.
import type { Stage } from "../../../base/stage.js";
import { decorate } from "../../../ir/annotations.js";
import { BOOL, F32, matrixOf, type Type, TypeKind, vectorOf, VOID } from "../../../ir/types.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { componentWise, OR } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import { Typed } from "../state/typed.js";
import { Form, type HlslType } from "../state/types.js";
import { Family } from "../syntax/objects.js";
import { requireWritable } from "../values/places.js";
import { builtInStruct } from "../values/structs.js";
import type { Call, Handler, Method, MethodRow, Row } from "./call.js";
import { Domain, generic } from "./generic.js";
import { only } from "./stages.js";

/** Origin, least distance, direction, greatest distance. */
function rayAt(call: Call, index: number): Expression[] {
  const ray = call.value(index, builtInStruct(call.c, "RayDesc") as HlslType);
  return [0, 1, 2, 3].map((i) => call.tree.member(ray, i));
}

const sceneAt = (call: Call, index: number): Expression =>
  call.handle(index, Family.AccelerationStructure, "RaytracingAccelerationStructure");

/** Hands the last argument to another shader, and takes it back. */
function exchange(
  call: Call,
  op: Op,
  vendorOp: Op,
  operands: Expression[],
  storage: StorageClass,
): Typed {
  const { c, tree, args } = call;
  const { type } = args[args.length - 1];
  if (type.form > Form.Struct) call.refuse();
  const variable = c.stage.exchange(type, storage);
  const place = tree.variable(variable);
  call.steps.run(tree.assign(place, call.value(args.length - 1, type)));
  if (c.stage.usesVendorRays) {
    const location = c.globals.filter((other) => other.storage === storage).indexOf(variable);
    decorate(variable, Decoration.Location, location);
    call.steps.run(tree.operation(vendorOp, VOID, [...operands, tree.uint(location)]));
  } else {
    call.steps.run(tree.operation(op, VOID, [...operands, tree.address(place)]));
  }
  call.output(args.length - 1, type, place);
  return call.done();
}

function traceRay(call: Call): Typed {
  call.expectCount(8);
  const operands = [
    sceneAt(call, 0),
    ...[1, 2, 3, 4, 5].map((i) => call.value(i, "uint")),
    ...rayAt(call, 6),
  ];
  return exchange(call, Op.TraceRayKHR, Op.TraceNV, operands, StorageClass.RayPayloadKHR);
}

function callShader(call: Call): Typed {
  call.expectCount(2);
  return exchange(
    call,
    Op.ExecuteCallableKHR,
    Op.ExecuteCallableNV,
    [call.value(0, "uint")],
    StorageClass.CallableDataKHR,
  );
}

function reportHit(call: Call): Typed {
  const { c, tree } = call;
  call.expectCount(3);
  const operands = [call.value(0, "float"), call.value(1, "uint")];
  const { type, node } = call.args[2];
  if (type.form > Form.Struct || type.holdsResources) call.refuse();
  c.stage.agreeOn("type of attributes for 'ReportHit'", type);
  call.steps.run(
    tree.assign(tree.variable(c.stage.exchange(type, StorageClass.HitAttributeKHR)), node),
  );
  return call.finish(c.types.bool, tree.operation(Op.ReportIntersectionKHR, BOOL, operands));
}

const ending = (op: Op, vendorOp: Op): Handler =>
  only(
    ["any-hit"],
    generic(Domain.Any, "void ()", (_, type, { c, tree }) =>
      tree.operation(c.stage.usesVendorRays ? vendorOp : op, type, []),
    ),
  );

/** Vulkan's transforms have four columns of three, which is HLSL's float4x3. */
function oriented(tree: TreeBuilder, type: Type, get: (type: Type) => Expression): Expression {
  if (type.kind !== TypeKind.Matrix || type.count === 4) return get(type);
  return tree.operation(Op.Transpose, type, [get(matrixOf(vectorOf(F32, 3), 4))]);
}

const ON_HIT: readonly Stage[] = ["intersection", "any-hit", "closest-hit"];
const ON_RAY: readonly Stage[] = ["intersection", "any-hit", "closest-hit", "miss"];
const ON_LAUNCH: readonly Stage[] = [
  "ray-generation",
  "intersection",
  "any-hit",
  "closest-hit",
  "miss",
  "callable",
];

const VALUES: readonly (readonly [names: string, type: string, BuiltIn, readonly Stage[]])[] = [
  ["DispatchRaysIndex", "uint3", BuiltIn.LaunchIdKHR, ON_LAUNCH],
  ["DispatchRaysDimensions", "uint3", BuiltIn.LaunchSizeKHR, ON_LAUNCH],
  ["WorldRayOrigin", "float3", BuiltIn.WorldRayOriginKHR, ON_RAY],
  ["WorldRayDirection", "float3", BuiltIn.WorldRayDirectionKHR, ON_RAY],
  ["RayTMin", "float", BuiltIn.RayTminKHR, ON_RAY],
  ["RayTCurrent", "float", BuiltIn.RayTmaxKHR, ON_RAY],
  ["RayFlags", "uint", BuiltIn.IncomingRayFlagsKHR, ON_RAY],
  ["InstanceIndex", "uint", BuiltIn.InstanceId, ON_HIT],
  ["InstanceID", "uint", BuiltIn.InstanceCustomIndexKHR, ON_HIT],
  ["GeometryIndex", "uint", BuiltIn.RayGeometryIndexKHR, ON_HIT],
  ["PrimitiveIndex", "uint", BuiltIn.PrimitiveId, ON_HIT],
  ["ObjectRayOrigin", "float3", BuiltIn.ObjectRayOriginKHR, ON_HIT],
  ["ObjectRayDirection", "float3", BuiltIn.ObjectRayDirectionKHR, ON_HIT],
  ["ObjectToWorld ObjectToWorld3x4", "float3x4", BuiltIn.ObjectToWorldKHR, ON_HIT],
  ["ObjectToWorld4x3", "float4x3", BuiltIn.ObjectToWorldKHR, ON_HIT],
  ["WorldToObject WorldToObject3x4", "float3x4", BuiltIn.WorldToObjectKHR, ON_HIT],
  ["WorldToObject4x3", "float4x3", BuiltIn.WorldToObjectKHR, ON_HIT],
  ["HitKind", "uint", BuiltIn.HitKindKHR, ["any-hit", "closest-hit"]],
];

const value =
  (typeName: string, builtIn: BuiltIn): Handler =>
  (call) => {
    const { c, tree, name } = call;
    call.expectCount(0);
    const type = c.types.named(typeName);
    return new Typed(
      type,
      oriented(tree, type.ir, (ir) => c.stage.input(builtIn, ir, name)),
    );
  };

export const rayRows = (): Row[] => [
  ...VALUES.map(([names, type, builtIn, stages]): Row => [
    names,
    only(stages, value(type, builtIn)),
  ]),
  ["TraceRay", only(["ray-generation", "closest-hit", "miss"], traceRay)],
  ["CallShader", only(["ray-generation", "closest-hit", "miss", "callable"], callShader)],
  ["ReportHit", only(["intersection"], reportHit)],
  ["IgnoreHit", ending(Op.IgnoreIntersectionKHR, Op.IgnoreIntersectionNV)],
  ["AcceptHitAndEndSearch", ending(Op.TerminateRayKHR, Op.TerminateRayNV)],
];

/** A name that starts with `*` is asked of the candidate, and of what is committed. */
const QUERIES: readonly (readonly [name: string, type: string, Op])[] = [
  ["Proceed", "bool", Op.RayQueryProceedKHR],
  ["Abort", "void", Op.RayQueryTerminateKHR],
  ["CommitNonOpaqueTriangleHit", "void", Op.RayQueryConfirmIntersectionKHR],
  ["RayFlags", "uint", Op.RayQueryGetRayFlagsKHR],
  ["RayTMin", "float", Op.RayQueryGetRayTMinKHR],
  ["WorldRayOrigin", "float3", Op.RayQueryGetWorldRayOriginKHR],
  ["WorldRayDirection", "float3", Op.RayQueryGetWorldRayDirectionKHR],
  ["CandidateType CommittedStatus", "uint", Op.RayQueryGetIntersectionTypeKHR],
  ["CandidateTriangleRayT CommittedRayT", "float", Op.RayQueryGetIntersectionTKHR],
  ["*InstanceIndex", "uint", Op.RayQueryGetIntersectionInstanceIdKHR],
  ["*InstanceID", "uint", Op.RayQueryGetIntersectionInstanceCustomIndexKHR],
  [
    "*InstanceContributionToHitGroupIndex",
    "uint",
    Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
  ],
  ["*GeometryIndex", "uint", Op.RayQueryGetIntersectionGeometryIndexKHR],
  ["*PrimitiveIndex", "uint", Op.RayQueryGetIntersectionPrimitiveIndexKHR],
  ["*ObjectRayOrigin", "float3", Op.RayQueryGetIntersectionObjectRayOriginKHR],
  ["*ObjectRayDirection", "float3", Op.RayQueryGetIntersectionObjectRayDirectionKHR],
  ["*ObjectToWorld3x4", "float3x4", Op.RayQueryGetIntersectionObjectToWorldKHR],
  ["*ObjectToWorld4x3", "float4x3", Op.RayQueryGetIntersectionObjectToWorldKHR],
  ["*WorldToObject3x4", "float3x4", Op.RayQueryGetIntersectionWorldToObjectKHR],
  ["*WorldToObject4x3", "float4x3", Op.RayQueryGetIntersectionWorldToObjectKHR],
  ["*TriangleBarycentrics", "float2", Op.RayQueryGetIntersectionBarycentricsKHR],
  ["*TriangleFrontFace", "bool", Op.RayQueryGetIntersectionFrontFaceKHR],
];

function queryPointer({ c, tree }: Call, query: Typed): Expression {
  requireWritable(c, query, "use");
  return tree.address(query.node);
}

const ask =
  (typeName: string, op: Op): Method =>
  (call, query) => {
    const { c, tree, name } = call;
    call.expectCount(0);
    const type = c.types.find(typeName) ?? c.types.void;
    const which = ["Candidate", "Committed"].findIndex((prefix) => name.startsWith(prefix));
    const operands = [queryPointer(call, query), ...(which < 0 ? [] : [tree.uint(which)])];
    return new Typed(
      type,
      oriented(tree, type.ir, (ir) => tree.operation(op, ir, operands)),
    );
  };

function traceInline(call: Call, query: Typed): Typed {
  const { tree } = call;
  call.expectCount(4);
  const scene = sceneAt(call, 0);
  const flags = componentWise(tree, OR, call.value(1, "uint"), tree.uint(query.type.count));
  return call.done(
    tree.operation(Op.RayQueryInitializeKHR, VOID, [
      queryPointer(call, query),
      scene,
      flags,
      call.value(2, "uint"),
      ...rayAt(call, 3),
    ]),
  );
}

function commitProcedural(call: Call, query: Typed): Typed {
  call.expectCount(1);
  return call.done(
    call.tree.operation(Op.RayQueryGenerateIntersectionKHR, VOID, [
      queryPointer(call, query),
      call.value(0, "float"),
    ]),
  );
}

function isNonOpaque(call: Call, query: Typed): Typed {
  const { c, tree } = call;
  call.expectCount(0);
  const isOpaque = tree.operation(Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR, BOOL, [
    queryPointer(call, query),
  ]);
  return new Typed(c.types.bool, tree.operation(Op.LogicalNot, BOOL, [isOpaque]));
}

export const queryMethods = (): MethodRow[] => [
  ...QUERIES.map(([name, type, op]): MethodRow => [
    name.replace(/^\*(.*)/, "Candidate$1 Committed$1"),
    ask(type, op),
  ]),
  ["TraceRayInline", traceInline],
  ["CommitProceduralPrimitiveHit", commitProcedural],
  ["CandidateProceduralPrimitiveNonOpaque", isNonOpaque],
];
