// Finds a binding for what had none of its own in the source: the samplers of combined samplers,
// the later elements of arrays, and push constants. No binding that the source gave moves, but for
// that of a sampler which shares a texture's.
import { fail, unsupported } from "../../base/diagnostics.js";
import { mapped } from "../../base/lists.js";
import { decorate } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import {
  bind,
  bindingOf,
  bindingPointOf,
  groupOf,
  isResource,
  slotOf,
} from "../../ir/resources.js";
import { TypeKind } from "../../ir/types.js";
import { reachableFrom } from "../../ir/walk.js";
import type { BindingPoint } from "../../reflect/reflection.js";
import { defaultLimit } from "../../reflect/requirements.js";
import { Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { WgslContext } from "./context.js";
import { MAX_INDEX } from "./types.js";

const SAMPLER_BINDING_OFFSET = 256;
const PUSH_CONSTANTS: BindingPoint = { group: 0, binding: 255 };

export const needsBinding = ({ changes }: WgslContext, variable: Instruction): boolean =>
  isResource(variable) && changes.originOf(variable).role !== "immediate";

const isSampler = ({ type }: Instruction): boolean => type.element.kind === TypeKind.Sampler;

/** An array's later elements follow its first if there is room, and else take the next free run. */
function placeElements({ changes, bindings }: WgslContext, resources: Instruction[]): void {
  const arrays = new Map<Instruction, Instruction[]>();
  for (const resource of resources) {
    const { source, element, role } = changes.originOf(resource);
    if (element.length > 0 && role !== "sampler")
      arrays.set(source, [...(arrays.get(source) ?? []), resource]);
  }

  for (const [first, ...rest] of arrays.values()) {
    const start = bindings().runAfter(groupOf(first), bindingOf(first), rest.length);
    rest.forEach((resource, i) => decorate(resource, Decoration.Binding, start + i));
  }
}

function placeSamplers(
  { changes, options, bindings }: WgslContext,
  resources: Instruction[],
): void {
  const offset = options.samplerBindingOffset ?? SAMPLER_BINDING_OFFSET;
  const textures = new Set(resources.filter(({ type }) => type.element.image).map(slotOf));
  let previous: Instruction | undefined;
  for (const sampler of resources.filter(isSampler)) {
    const { source, element, role, texture } = changes.originOf(sampler);
    const earlier = previous && changes.originOf(previous);
    // A sampler that both filters and compares is two.
    const isTwin =
      role === "sampler" && earlier?.source === source && `${earlier.element}` === `${element}`;
    const partner = isTwin ? previous : texture;
    if (partner || textures.has(slotOf(sampler))) {
      if (source === sampler)
        changes.origins.set(sampler, {
          source,
          element,
          binding: bindingPointOf(sampler),
        });
      const wanted = bindingOf(partner ?? sampler) + offset;
      const end = defaultLimit("maxBindingsPerBindGroup");
      const stays =
        wanted < end || wanted - offset >= end || options.samplerBindingOffset !== undefined;
      decorate(
        sampler,
        Decoration.Binding,
        stays ? wanted : bindings().lastFree(groupOf(sampler), end, wanted, offset),
      );
    }
    previous = sampler;
  }
}

/** Resources may share a binding if no entry point uses both. */
function checkClashes(context: WgslContext): void {
  const { module } = context;
  for (const { fn } of module.entryPoints) {
    const owners = new Map<string, Instruction>();
    for (const resource of reachableFrom(module, [fn]).globals.filter((each) =>
      needsBinding(context, each),
    )) {
      const owner = owners.get(slotOf(resource));
      owners.set(slotOf(resource), resource);
      if (!owner) continue;
      const nameOf = ({ name, type }: Instruction): string => name || type.element.name;
      const message = `'${nameOf(resource)}' and '${nameOf(owner)}' both need ${slotOf(owner)}`;
      fail("binding-clash", message, resource.position, {
        hint: "move one, or use the options samplerBindingOffset and pushConstants",
        notes: [{ message: `'${nameOf(owner)}' is declared here`, position: owner.position }],
      });
    }
  }
}

export function assignBindings(context: WgslContext): false {
  const { module, options, changes } = context;
  for (const resource of module.globals) {
    if (resource.type.storage !== StorageClass.PushConstant) continue;
    if (context.isFromWgsl) {
      context.requires.add("immediate_address_space");
      changes.origins.set(resource, { source: resource, element: [], role: "immediate" });
      continue;
    }
    const { group, binding } = options.pushConstants ?? PUSH_CONSTANTS;
    bind(resource, group, binding);
    changes.origins.set(resource, { source: resource, element: [], role: "push-constants" });
  }
  const resources = module.globals.filter((each) => needsBinding(context, each));
  if (changes.origins.size > 0) placeElements(context, resources);
  if (resources.some(isSampler)) placeSamplers(context, resources);
  for (const resource of resources) {
    if (Math.max(groupOf(resource), bindingOf(resource)) > MAX_INDEX)
      unsupported("WebGPU has no binding or group this high", resource.position);
  }
  if (new Set(mapped(resources, slotOf)).size < resources.length) checkClashes(context);
  return false;
}
