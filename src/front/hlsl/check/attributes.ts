// Warns of attributes that mean nothing, and refuses those whose meaning would be lost.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Attribute } from "../syntax/ast.js";
import type { Context } from "./context.js";

const KNOWN = `
  unroll loop fastopt allow_uav_condition branch flatten forcecase call noinline
  numthreads maxvertexcount instance domain partitioning outputtopology outputcontrolpoints
  patchconstantfunc maxtessfactor earlydepthstencil shader wavesize waveopsincludehelperlanes
  rootsignature
  vk::location vk::index vk::builtin vk::binding vk::counter_binding vk::push_constant vk::offset
  vk::constant_id vk::input_attachment_index vk::image_format vk::combinedimagesampler
  vk::shader_record_ext vk::shader_record_nv vk::post_depth_coverage vk::early_and_late_tests
  vk::depth_unchanged vk::stencil_ref_unchanged_front vk::stencil_ref_unchanged_back
  vk::stencil_ref_greater_equal_front vk::stencil_ref_greater_equal_back
  vk::stencil_ref_less_equal_front vk::stencil_ref_less_equal_back`;

const known = lazy(() => new Set(KNOWN.trim().split(/\s+/)));

export function checkAttributes(c: Context, attributes: readonly Attribute[]): void {
  for (const { name, position } of attributes) {
    if (known().has(name)) continue;
    if (name.startsWith("vk::ext_")) {
      fail("unsupported-feature", `inline SPIR-V ('${name}') is not supported`, position);
    }
    c.warn("unknown-attribute", `unknown attribute '${name}' is ignored`, position);
  }
}
