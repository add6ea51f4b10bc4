// Tells users' bundlers that nothing done at import has an effect, so that they can drop what a
// program does not use.
import { evaluatedIn, isCall } from "./declarations.js";
import { edited, readProgram } from "./program.js";

const PURE = "/*@__PURE__*/";

/** For all that a bundler knows, these run a getter, an iterator or a `toString`. */
const mayRunCode = ({ type, expressions }) =>
  type === "MemberExpression" || type === "SpreadElement" || expressions?.length > 0;

function marksFor(code, { init }) {
  const nodes = evaluatedIn(init);
  const { start, end } = init;
  if (nodes.some(mayRunCode))
    return { start, end, text: `${PURE}(()=>(${code.slice(start, end)}))()` };
  return nodes.filter(isCall).map(({ start }) => ({ start, end: start, text: PURE }));
}

export function markPure(code) {
  const declarators = readProgram(code).tree.body.flatMap(({ declarations }) => declarations ?? []);
  return edited(
    code,
    declarators.flatMap((each) => marksFor(code, each)),
  );
}
