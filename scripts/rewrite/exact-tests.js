// Turns `if (x)` into `if (x === true)` or `if (x !== undefined)` where the type of `x` allows it.
//
// V8 keeps no feedback on what a test has met. So even its top tier asks whether `x` is false, "",
// zero, NaN or a bigint, in five branches where one would do, and its lower tiers make a call.
import ts from "typescript";

const { SyntaxKind, TypeFlags } = ts;

const isLogical = (node) =>
  ts.isBinaryExpression(node) &&
  [SyntaxKind.AmpersandAmpersandToken, SyntaxKind.BarBarToken].includes(node.operatorToken.kind);

/** Whether only its truth is used, and not its value. */
function isTested(node) {
  const { parent } = node;
  if (ts.isParenthesizedExpression(parent) || isLogical(parent)) return isTested(parent);
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === SyntaxKind.ExclamationToken;
  if (ts.isConditionalExpression(parent) || ts.isForStatement(parent))
    return parent.condition === node;
  const isStatement =
    ts.isIfStatement(parent) || ts.isWhileStatement(parent) || ts.isDoStatement(parent);
  return isStatement && parent.expression === node;
}

const isRead = (node) =>
  ts.isIdentifier(node) ||
  ts.isPropertyAccessExpression(node) ||
  ts.isElementAccessExpression(node) ||
  ts.isCallExpression(node);

const alternativesOf = (type) => (type.isUnion() ? type.types : [type]);
const isBoolean = ({ flags }) => flags & TypeFlags.BooleanLike;
const isUndefined = ({ flags }) => flags & TypeFlags.Undefined;

/** `files` must be ones whose types hold at run time: a caller's `null` would pass for an object. */
export function exactTests(checker, files) {
  // A string fits `Iterable`, and a number `{}`.
  const primitives = [checker.getStringType(), checker.getNumberType()];
  const isObject = (type) =>
    type.flags & TypeFlags.Object &&
    !primitives.some((primitive) => checker.isTypeAssignableTo(primitive, type));

  function test(node, textOf) {
    if (!isRead(node)) return;
    const decides = isLogical(node.parent) && node.parent.left === node;
    if ((!decides && !isTested(node)) || !files.has(node.getSourceFile())) return;
    const types = alternativesOf(checker.getTypeAtLocation(node));
    // `a && b` can give `a` itself, which only a boolean is sure to survive.
    const defined = isTested(node) ? types.filter((type) => !isUndefined(type)) : types;
    if (defined.length === 0) return;
    if (defined.every(isBoolean)) return `(${textOf(node)} === true)`;
    if (defined.every(isObject) && isTested(node)) return `(${textOf(node)} !== undefined)`;
  }

  return [test];
}
