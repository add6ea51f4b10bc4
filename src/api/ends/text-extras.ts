export { lowerForeignForms } from "../../back/text/passes/foreign-forms.js";
export { extraExpansionOf } from "../../back/text/passes/extra-expansions.js";
export { fitAtomicSigns } from "../../back/text/passes/atomic-signs.js";
export { unpackHalves } from "../../back/wgsl/unpack-halves.js";
export { removeContinues } from "../../back/wgsl/uniformity-continues.js";
