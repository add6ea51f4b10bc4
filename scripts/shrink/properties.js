// Finds which properties the bundles may rename, and which of them one object can have.
//
// A property is pinned to its name if users or a library can see it, if its key is ever read or
// computed, or if values flow between it and a pinned one. So an instruction's `type` is free, and
// the `type` in reflection is not.
import ts from "typescript";
import { Flows, isOurs, signaturesOf } from "./flows.js";

/** The language looks these up by itself, or gives them to strings. */
const PROTOCOLS = [
  "length",
  "constructor",
  "toString",
  "valueOf",
  "toJSON",
  "then",
  "next",
  "done",
];
/** These read the keys of their argument. */
const READS_KEYS = /^(?:Object\.(?:keys|entries|hasOwn)|JSON\.stringify)$/;
const OUTSIDE = Symbol("outside");

class DisjointSets {
  #parents = new Map();

  find(item) {
    const parent = this.#parents.get(item);
    if (!parent) return item;
    const root = this.find(parent);
    this.#parents.set(item, root);
    return root;
  }

  join(items) {
    const roots = new Set(items.map((item) => this.find(item)));
    const [first, ...others] = roots;
    for (const other of others) this.#parents.set(other, first);
  }
}

const declaresMember = (node) =>
  ts.isClassElement(node) ||
  ts.isTypeElement(node) ||
  ts.isObjectLiteralElement(node) ||
  ts.isParameterPropertyDeclaration(node, node.parent);

const isOurMember = (node) => isOurs(node) && declaresMember(node) && ts.isIdentifier(node.name);

const ownerOf = (member) => (ts.isParameter(member) ? member.parent.parent : member.parent);

const ownersOf = (shape) =>
  new Set(
    shape
      .getProperties()
      .flatMap(({ declarations = [] }) => declarations.filter(isOurMember).map(ownerOf)),
  );

const declarationsOf = ({ declarations = [] }) =>
  declarations.length > 0 && declarations.every(isOurMember)
    ? declarations
    : [OUTSIDE, ...declarations.filter(isOurMember)];

export class Properties {
  /** What `in` asks for, even of objects that lack it. */
  askedKeys = new Set();
  #checker;
  #flows;
  /** Of the declarations that must have one name. */
  #namesakes = new DisjointSets();
  /** From each class, interface or literal to those that its values can be seen as. */
  #views = new Map();
  #exposed = new Set();
  /** From each node that spells a property to its name and one of its declarations. */
  #spellings = new Map();
  /** They wait until all flows are known. Each is an expression, and the type of the key. */
  #keyReads = [];
  /** Names that are kept wherever they stand. */
  #kept = new Set(PROTOCOLS);

  /** `entries` are the files whose exports users see, and `files` all that the bundles hold. */
  constructor(program, entries, files) {
    const checker = (this.#checker = program.getTypeChecker());
    this.#flows = new Flows(checker, (from, to) => this.#relate(from, to));
    for (const entry of entries) {
      const module = checker.getSymbolAtLocation(program.getSourceFile(entry));
      for (const each of checker.getExportsOfModule(module)) {
        const symbol = each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each;
        this.#expose(checker.getTypeOfSymbol(symbol));
        this.#expose(checker.getDeclaredTypeOfSymbol(symbol));
      }
    }
    for (const file of files) this.#visit(file);
    for (const [object, key] of this.#keyReads) this.#pinKeys(object, key);
    // A parameter cannot be quoted, as other pinned spellings are.
    for (const [node, { name }] of this.#spellings)
      if (ts.isParameter(node) && this.isPinned(node)) this.#kept.add(name);
  }

  isPinned(node) {
    const spelling = this.#spellings.get(node);
    if (!spelling) return false;
    const namesakes = this.#namesakes;
    return (
      this.#kept.has(spelling.name) ||
      namesakes.find(spelling.declaration) === namesakes.find(OUTSIDE)
    );
  }

  /** Each place where a property is named. */
  *spellings() {
    for (const [node, { name }] of this.#spellings)
      yield { node, name, isPinned: this.isPinned(node) };
  }

  /** For each kind of object, the names that it has or can be asked for. */
  namesByObject() {
    const names = new Map();
    for (const [node, { name }] of this.#spellings)
      if (declaresMember(node))
        names.set(ownerOf(node), [...(names.get(ownerOf(node)) ?? []), name]);
    return [...names.keys()].map((owner) => {
      const views = new Set([owner]);
      for (const view of views) for (const next of this.#views.get(view) ?? []) views.add(next);
      return new Set([...views].flatMap((view) => names.get(view) ?? []));
    });
  }

  #propertiesOf(type) {
    return this.#flows.shapesOf(type).flatMap((shape) => shape.getProperties());
  }

  #pin(properties) {
    this.#namesakes.join([OUTSIDE, ...properties.flatMap(declarationsOf)]);
  }

  /** Pins all that can be reached from a value of the type. */
  #expose(type) {
    for (const shape of this.#flows.shapesOf(type)) {
      if (this.#exposed.has(shape)) continue;
      this.#exposed.add(shape);
      const signatures = signaturesOf(shape);
      for (const element of this.#flows.elementsOf(shape)) this.#expose(element);
      const ours = shape.getProperties().filter((each) => each.declarations?.some(isOurs) ?? true);
      this.#pin(ours);
      for (const each of [...ours, ...signatures.flatMap(({ parameters }) => parameters)])
        this.#expose(this.#checker.getTypeOfSymbol(each));
      for (const signature of signatures) this.#expose(signature.getReturnType());
    }
  }

  #relate(from, to) {
    const properties = [...from.getProperties(), ...to.getProperties()];
    for (const property of from.getProperties()) {
      const other = to.getProperty(property.name);
      if (other) this.#namesakes.join([property, other].flatMap(declarationsOf));
    }
    if (from.getStringIndexType() || to.getStringIndexType()) this.#pin(properties);
    const views = ownersOf(to);
    for (const owner of ownersOf(from))
      this.#views.set(owner, new Set([...(this.#views.get(owner) ?? []), ...views]));
  }

  /** `key` is a type. Where it is not known which strings it holds, it may hold any. */
  #pinKeys(object, key) {
    const keys = key?.isUnion() ? key.types : [key];
    const types = this.#flows.instancesOf(this.#checker.getTypeAtLocation(object));
    const properties = types.flatMap((type) => this.#propertiesOf(type));
    const isKnown = keys.every((each) => each?.isStringLiteral());
    const isNamed = ({ name }) => keys.some(({ value }) => value === name);
    this.#pin(isKnown ? properties.filter(isNamed) : properties);
  }

  #spell(node, { text: name }, owner) {
    const type = this.#checker.getTypeAtLocation(owner);
    const matches = this.#propertiesOf(type).filter((property) => property.name === name);
    const own = declaresMember(node) ? [node] : matches.length === 0 ? [OUTSIDE] : [];
    const declarations = [...own, ...matches.flatMap(declarationsOf)];
    for (const shape of this.#flows.shapesOf(type)) this.#flows.add(shape, shape);
    this.#namesakes.join(declarations);
    this.#spellings.set(node, { name, declaration: declarations[0] });
  }

  #visit(node) {
    const { parent } = node;
    const name = node.propertyName ?? node.name;
    const typeOf = (each) => this.#checker.getTypeAtLocation(each);
    this.#flows.visit(node);
    if (name && ts.isIdentifier(name)) {
      if (ts.isPropertyAccessExpression(node)) this.#spell(node, name, node.expression);
      else if (ts.isObjectBindingPattern(parent) && !node.dotDotDotToken)
        this.#spell(node, name, parent);
      else if (declaresMember(node)) this.#spell(node, name, ownerOf(node));
    } else if (ts.isElementAccessExpression(node)) {
      this.#keyReads.push([node.expression, typeOf(node.argumentExpression)]);
    } else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      this.askedKeys.add(node.left.text);
      this.#keyReads.push([node.right, typeOf(node.left)]);
    } else if (ts.isForInStatement(node)) {
      this.#keyReads.push([node.expression]);
    } else if (ts.isCallExpression(node) && READS_KEYS.test(node.expression.getText())) {
      this.#keyReads.push([node.arguments[0]]);
    }
    ts.forEachChild(node, (child) => this.#visit(child));
  }
}
