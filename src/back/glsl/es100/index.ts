// What ESSL 1.00 needs beyond the other profiles. These passes take code that a later ESSL could
// print, and leave code with no switch, no array as a value, only the oldest functions, and only the
// loops and indices that WebGL 1 allows.
export { copyArraysByElements } from "./arrays.js";
export { fitLoopsAndIndices, replaceSwitches } from "./control-flow.js";
export { fillInFunction } from "./functions.js";
export { nameRenderTargets } from "./render-targets.js";
