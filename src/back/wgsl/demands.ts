// What a module asks of a device, apart from its interface.
import type { Instruction } from "../../ir/instruction.js";
import { Layout, roundUp, STD430 } from "../../ir/layout.js";
import { reachableFrom } from "../../ir/walk.js";
import type { Demands } from "../../reflect/requirements.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { WgslContext } from "./context.js";

/** WebGPU rounds each variable up to this. */
const WORKGROUP_GRAIN = 16;

export function demandsOf({ module, changes, enables, requires, options }: WgslContext): Demands {
  const layout = new Layout(module, STD430);
  const bytesOf = (variable: Instruction): number =>
    roundUp(
      layout.place(changes.declaredTypes.get(variable) ?? variable.type.element).size,
      WORKGROUP_GRAIN,
    );
  const totals = module.entryPoints.map(({ fn }) =>
    reachableFrom(module, [fn])
      .globals.filter(({ type }) => type.storage === StorageClass.Workgroup)
      .reduce((sum, variable) => sum + bytesOf(variable), 0),
  );
  return {
    extensions: enables,
    wgslFeatures: requires,
    workgroupBytes: Math.max(0, ...totals),
    isCompatible: options.compatibility,
  };
}
