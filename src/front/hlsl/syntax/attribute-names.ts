// The attributes that mean something, or are known to be only hints.
import { lazy } from "../../../base/lazy.js";
import { NameTable } from "../../../base/name-table.js";

const PLAIN = `unroll loop fastopt allow_uav_condition branch flatten forcecase call noinline
  numthreads maxvertexcount instance domain partitioning outputtopology outputcontrolpoints
  patchconstantfunc maxtessfactor earlydepthstencil shader wavesize waveopsincludehelperlanes
  rootsignature clipplanes`;

const VULKAN = `location index builtin binding counter_binding push_constant offset
  constant_id input_attachment_index image_format combinedimagesampler
  shader_record_ext shader_record_nv post_depth_coverage early_and_late_tests aliased_pointer
  depth_unchanged stencil_ref_unchanged_front stencil_ref_unchanged_back
  stencil_ref_greater_equal_front stencil_ref_greater_equal_back
  stencil_ref_less_equal_front stencil_ref_less_equal_back
  ext_instruction ext_reference ext_literal ext_capability ext_extension ext_type_def
  ext_decorate ext_decorate_id ext_decorate_string ext_builtin_input ext_builtin_output
  ext_storage_class spvexecutionmode`;

function tableOf(names: string, prefix: string): NameTable<string> {
  const table = new NameTable<string>();
  for (const name of names.split(/\s+/)) table.add(name, prefix + name);
  return table;
}

const plain = lazy(() => tableOf(PLAIN, ""));
const vulkan = lazy(() => tableOf(VULKAN, "vk::"));

export const attributeNames = (isVulkan: boolean): string[] =>
  (isVulkan ? vulkan() : plain()).names;

/** The full name in lower case, or undefined for an unknown attribute. */
export function knownAttribute(namespace: string, name: string): string | undefined {
  const isVulkan = namespace === "vk" || (namespace !== "" && namespace.toLowerCase() === "vk");
  if (!isVulkan && namespace !== "") return undefined;
  const table = isVulkan ? vulkan() : plain();
  return table.get(name) ?? table.get(name.toLowerCase());
}
