// Finds the property names that only the library's own code can see, so that the bundles may
// shorten them. A name qualifies if the source declares it, and every use of it is a plain access
// that the type checker traces to such a declaration.
import ts from "typescript";

/** The language looks these up by itself. */
const PROTOCOLS = ["constructor", "toString", "valueOf", "toJSON", "then", "next", "done"];
/** These read the keys of their argument. */
const READS_KEYS = /^(?:Object\.(?:keys|entries|hasOwn)|JSON\.stringify)$/;

const isOurs = (node) => !node.getSourceFile().isDeclarationFile;

const declaresMember = (node) =>
  ts.isClassElement(node) ||
  ts.isTypeElement(node) ||
  ts.isParameterPropertyDeclaration(node, node.parent);

/** `entries` are the files whose exports users see, and `files` all that the bundles hold. */
export function internalNames(program, entries, files) {
  const checker = program.getTypeChecker();
  const declared = new Set();
  const fixed = new Set(PROTOCOLS);
  const exposed = new Set();

  const partsOf = (type) => (type.isUnionOrIntersection() ? type.types : [type]);
  const propertiesOf = (type) =>
    partsOf(checker.getApparentType(type.getNonNullableType())).flatMap((x) => x.getProperties());

  /** Fixes every name that can be reached from a value of the type. */
  function expose(type) {
    if (exposed.has(type)) return;
    exposed.add(type);
    if (type.isUnionOrIntersection()) return type.types.forEach(expose);
    if (type.flags & ts.TypeFlags.Instantiable) return expose(checker.getApparentType(type));
    if (!(type.flags & ts.TypeFlags.Object)) return;
    if (type.objectFlags & ts.ObjectFlags.Reference) checker.getTypeArguments(type).forEach(expose);
    for (const info of checker.getIndexInfosOfType(type)) expose(info.type);
    if (type.symbol?.flags & ts.SymbolFlags.Interface && !type.symbol.declarations.some(isOurs))
      return;
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      for (const parameter of signature.parameters) expose(checker.getTypeOfSymbol(parameter));
      expose(signature.getReturnType());
    }
    for (const property of type.getProperties()) {
      fixed.add(property.name);
      expose(checker.getTypeOfSymbol(property));
    }
  }

  function fixKeysOf(expression) {
    for (const { name } of propertiesOf(checker.getTypeAtLocation(expression))) fixed.add(name);
  }

  function checkUse(name, owner) {
    const declarations = (owner ? propertiesOf(owner) : [])
      .filter((property) => property.name === name)
      .flatMap((property) => property.declarations ?? []);
    const isOurMember = (node) => isOurs(node) && declaresMember(node);
    if (declarations.length === 0 || !declarations.every(isOurMember)) fixed.add(name);
  }

  function visit(node) {
    const name = node.name && ts.isIdentifier(node.name) ? node.name.text : undefined;
    if (ts.isPropertyAccessExpression(node)) {
      if (name) checkUse(name, checker.getTypeAtLocation(node.expression));
    } else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
      checkUse(node.propertyName?.text ?? name, checker.getTypeAtLocation(node.parent));
    } else if (name && ts.isObjectLiteralExpression(node.parent)) {
      checkUse(name, checker.getContextualType(node.parent));
    } else if (name && declaresMember(node)) {
      declared.add(name);
    } else if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) {
      fixed.add(node.literal.text);
    } else if (ts.isElementAccessExpression(node) || ts.isForInStatement(node)) {
      fixKeysOf(node.expression);
    } else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      fixKeysOf(node.right);
    } else if (ts.isCallExpression(node) && READS_KEYS.test(node.expression.getText())) {
      fixKeysOf(node.arguments[0]);
    }
    ts.forEachChild(node, visit);
  }

  for (const entry of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(entry));
    for (const each of checker.getExportsOfModule(module)) {
      const symbol = each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each;
      fixed.add(each.name);
      expose(checker.getTypeOfSymbol(symbol));
      expose(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  for (const file of files) ts.forEachChild(file, visit);
  return [...declared].filter((name) => !fixed.has(name) && /^[a-z]\w\w/.test(name));
}
