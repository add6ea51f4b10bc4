// Finds where a value of one type comes to be seen as another. TypeScript's types are structural,
// so these are the places where two declarations of a property must agree on its name.
import ts from "typescript";

const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken, EqualsToken } = ts.SyntaxKind;
const CHOOSING_OPERATORS = [AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken];

export const isOurs = (node) => !node.getSourceFile().isDeclarationFile;

export const signaturesOf = (type) => [
  ...type.getCallSignatures(),
  ...type.getConstructSignatures(),
];

/** Whether the type of the node's parent is merged from its own and its siblings'. */
function isMergedIntoParent(node) {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  return ts.isBinaryExpression(parent) && CHOOSING_OPERATORS.includes(parent.operatorToken.kind);
}

export class Flows {
  #checker;
  #onFlow;
  #seen = new Map();
  #typeArguments = new Map();

  /** `onFlow` is called once for each pair of object types, however deep in the value they are. */
  constructor(checker, onFlow) {
    this.#checker = checker;
    this.#onFlow = onFlow;
  }

  /** The object types that a value of the type can have. */
  shapesOf(type) {
    if (type.flags & ts.TypeFlags.Object) return [type];
    if (type.flags & ts.TypeFlags.EnumLike) return [];
    if (type.isUnionOrIntersection()) return type.types.flatMap((part) => this.shapesOf(part));
    const constraint = this.#checker.getBaseConstraintOfType(type);
    return constraint && constraint !== type ? this.shapesOf(constraint) : [];
  }

  /** What a value holds besides its properties. */
  elementsOf(shape) {
    const checker = this.#checker;
    if (!(shape.objectFlags & ts.ObjectFlags.Reference))
      return checker.getIndexInfosOfType(shape).map(({ type }) => type);
    return checker.getTypeArguments(shape).slice(0, shape.target.typeParameters?.length ?? 0);
  }

  /** The type, and all that the type parameters in it have stood for. */
  instancesOf(type) {
    const types = new Set([type]);
    for (const each of types)
      for (const next of each.types ?? this.#typeArguments.get(each) ?? []) types.add(next);
    return [...types];
  }

  add(source, target) {
    if (!source || !target) return;
    if (target.isTypeParameter())
      this.#typeArguments.set(target, (this.#typeArguments.get(target) ?? new Set()).add(source));
    // A declaration's pattern implies a type, which no value ever has.
    const targets = this.shapesOf(target).filter(
      ({ pattern }) => !pattern || !ts.isBindingName(pattern),
    );
    for (const from of this.shapesOf(source)) {
      const staysItself = target.isUnion() && target.types.includes(from);
      for (const to of staysItself ? [from] : targets) this.#addShapes(from, to);
    }
  }

  /** Adds the flows that start at the node. */
  visit(node) {
    const checker = this.#checker;
    const typeOf = (each) => checker.getTypeAtLocation(each);
    const { parent } = node;
    if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node)) {
      for (const { types } of node.heritageClauses ?? [])
        for (const base of types) this.add(typeOf(node), typeOf(base));
    } else if (ts.isTypePredicateNode(node) && node.type) {
      this.add(typeOf(node.parameterName), typeOf(node.type));
    } else if (ts.isCallOrNewExpression(node)) {
      this.#addConstraints(node);
    }
    const isName = parent?.name === node && !ts.isShorthandPropertyAssignment(parent);
    if (!ts.isExpression(node) || isName) return;

    const type = typeOf(node);
    if (this.shapesOf(type).length === 0) return;
    this.add(type, checker.getContextualType(node));
    // The parts of an intersection describe one object.
    for (const part of type.isUnion() ? type.types : [type])
      if (part.isIntersection()) this.add(part, part);
    if (isMergedIntoParent(node)) {
      this.add(type, typeOf(parent));
    } else if (ts.isArrayLiteralExpression(parent)) {
      this.add(type, typeOf(parent).getNumberIndexType());
    } else if (ts.isSpreadAssignment(parent)) {
      this.add(type, typeOf(parent.parent));
    } else if (ts.isReturnStatement(parent)) {
      const signature = checker.getSignatureFromDeclaration(
        ts.findAncestor(node.parent, ts.isFunctionLike),
      );
      this.add(type, signature.getReturnType());
    } else if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === EqualsToken) {
      this.add(type, typeOf(parent.left));
    }
  }

  /** A generic function sees its arguments as what its type parameters extend. */
  #addConstraints(call) {
    const signature = this.#checker.getResolvedSignature(call);
    const { declaration } = signature;
    if (!declaration || !isOurs(declaration)) return;
    this.#addSignatures(this.#checker.getSignatureFromDeclaration(declaration), signature);
  }

  #addShapes(from, to) {
    const seen = this.#seen.get(from) ?? new Set();
    if (seen.has(to)) return;
    this.#seen.set(from, seen.add(to));
    this.#onFlow(from, to);

    this.#addElements(from, to);
    for (const a of signaturesOf(from)) for (const b of signaturesOf(to)) this.#addSignatures(a, b);
    for (const wanted of to.getProperties()) {
      const given = from.getProperty(wanted.name);
      // The methods of a library's types hold nothing but the elements.
      if (given && [given, wanted].some(({ declarations }) => declarations?.some(isOurs) ?? true))
        this.add(this.#checker.getTypeOfSymbol(given), this.#checker.getTypeOfSymbol(wanted));
    }
  }

  #addElements(from, to) {
    const isTuple = (type) => this.#checker.isTupleType(type);
    const [given, wanted] = [this.elementsOf(from), this.elementsOf(to)];
    from.target?.typeParameters?.forEach((parameter, i) => {
      if (parameter.symbol?.declarations.some(isOurs)) this.add(given[i], parameter);
    });
    if (given.length === wanted.length && isTuple(from) === isTuple(to))
      return given.forEach((element, i) => this.add(element, wanted[i]));
    // Containers of different kinds, such as a map that is read as a list of pairs.
    const withParts = (types) =>
      types.flatMap((type) => (isTuple(type) ? [type, ...this.elementsOf(type)] : type));
    for (const a of withParts(given)) for (const b of withParts(wanted)) this.add(a, b);
  }

  #addSignatures(from, to) {
    this.add(from.getReturnType(), to.getReturnType());
    const count = Math.max(from.parameters.length, to.parameters.length);
    for (let i = 0; i < count; i++)
      this.add(to.getTypeParameterAtPosition(i), from.getTypeParameterAtPosition(i));
  }
}
