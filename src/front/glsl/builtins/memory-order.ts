// The scopes and semantics that atomics and barriers take.
import { fail } from "../../../base/diagnostics.js";
import { I32 } from "../../../ir/types.js";
import { MemorySemantics, Op, Scope } from "../../../spirv/grammar/enums.generated.js";
import type { Expression } from "../../shared/tree.js";
import type { CallSite } from "./row.js";

const MEMORY_MODEL_BITS =
  MemorySemantics.OutputMemory |
  MemorySemantics.MakeAvailable |
  MemorySemantics.MakeVisible |
  MemorySemantics.Volatile;

const STORAGE_BITS =
  MemorySemantics.UniformMemory |
  MemorySemantics.WorkgroupMemory |
  MemorySemantics.ImageMemory |
  MemorySemantics.OutputMemory;

const ORDER_BITS =
  MemorySemantics.Acquire | MemorySemantics.Release | MemorySemantics.AcquireRelease;

function requireMemoryModel({ unit, tree }: CallSite, what: string): void {
  if (unit.usesMemoryModel) return;
  fail("not-available", `${what} needs '#pragma use_vulkan_memory_model'`, tree.position);
}

/** What GLSL means where it names no scope. */
export const widestScope = ({ unit, tree }: CallSite): Expression =>
  tree.uint(unit.usesMemoryModel ? Scope.QueueFamily : Scope.Device);

export function givenScope(site: CallSite, scope: Expression): Expression {
  if (scope.value === Scope.QueueFamily) requireMemoryModel(site, "gl_ScopeQueueFamily");
  return scope;
}

/** GLSL gives the storage and the order apart, and SPIR-V takes one mask. */
export function givenSemantics(site: CallSite, storage: Expression, order: Expression): Expression {
  const { tree } = site;
  const storageBits = Number(storage.value ?? 0);
  const orderBits = Number(order.value ?? 0);
  const ordering = orderBits & ORDER_BITS;
  if (storageBits & ~STORAGE_BITS || orderBits & STORAGE_BITS || ordering & (ordering - 1)) {
    fail("bad-argument", "these are not valid memory semantics", tree.position);
  }
  if ((storageBits | orderBits) & MEMORY_MODEL_BITS) requireMemoryModel(site, "this semantics");
  // Without an order the storage means nothing, and Vulkan refuses it.
  if (order.value !== undefined && ordering === 0) return order;
  return tree.operation(Op.BitwiseOr, I32, [storage, order]);
}
