import { lazy } from "../../base/lazy.js";
import { extensionCatalog } from "../../front/glsl/extensions/index.js";
import { specializePointerParameters } from "../../lower/shared/pointer-parameters.js";

export const glslExtensions = lazy(() => extensionCatalog(specializePointerParameters));
