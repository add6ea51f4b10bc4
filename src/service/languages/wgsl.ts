// WGSL's names, from the bindings of its checker.
import { lazy } from "../../base/lazy.js";
import { NOWHERE } from "../../base/sources.js";
import { builtins } from "../../front/wgsl/builtins/index.js";
import { ATTRIBUTE_RULES } from "../../front/wgsl/check/attributes.js";
import { predeclared } from "../../front/wgsl/check/misuse.js";
import { EXTENSIONS, LANGUAGE_FEATURES } from "../../front/wgsl/features.js";
import type { Checker } from "../../front/wgsl/state/index.js";
import { Binding, Meaning, type UserFunction } from "../../front/wgsl/state/model.js";
import { Syntax } from "../../front/wgsl/syntax/ast.js";
import { keywords, Token } from "../../front/wgsl/syntax/tokens.js";
import { isAbstract } from "../../front/wgsl/types/abstract.js";
import { namedTypes, typeName } from "../../front/wgsl/types/index.js";
import { Space, SPACES } from "../../front/wgsl/types/spaces.js";
import { builtInValues } from "../../front/wgsl/values/stage-io.js";
import { isComposite, type Member, type Type, TypeKind, vectorOf, VOID } from "../../ir/types.js";
import type { NameKind, Signature } from "../interface.js";
import { bracketAfter, type Word } from "../text/words.js";
import {
  builtIn,
  builtInFunction,
  type Entity,
  type Shape,
  shapeWith,
  signatureOf,
  vectorShape,
} from "./entity.js";
import { placeText, structSizeFact, valueText, variableFacts } from "./facts.js";
import { type Declaration, Recorder } from "./recorder.js";
import { signatureFromForm } from "./signature-table.js";
import { wgslForms } from "./wgsl-signatures.js";

type Thing = Binding | { readonly struct: Type; readonly index: number };

const VALUE_WORDS: Partial<Record<Meaning, readonly [keyword: string, NameKind]>> = {
  [Meaning.Const]: ["const ", "constant"],
  [Meaning.Override]: ["override ", "constant"],
  [Meaning.Let]: ["let ", "variable"],
  [Meaning.Parameter]: ["", "parameter"],
};

const DECLARING = ["let", "var", "const", "override", "fn", "struct", "alias"];

/** What stands in the parentheses of an attribute, or after the keyword of a directive. */
const fixedWords = lazy(
  () =>
    new Map<string, readonly string[]>([
      ["builtin", Object.keys(builtInValues())],
      [
        "interpolate",
        ["perspective", "linear", "flat", "center", "centroid", "sample", "first", "either"],
      ],
      [
        "diagnostic",
        ["error", "warning", "info", "off", "derivative_uniformity", "subgroup_uniformity"],
      ],
      ["enable", EXTENSIONS],
      ["requires", LANGUAGE_FEATURES],
    ]),
);

const builtInKinds = lazy(() => {
  const kinds = new Map<string, NameKind>();
  for (const [name, what] of predeclared())
    kinds.set(name, builtins().has(name) ? "function" : what === "the type" ? "type" : "keyword");
  for (const [name, token] of keywords())
    if (token >= Token.Alias && token !== Token.Reserved) kinds.set(name, "keyword");
  return kinds;
});

const resultText = (type: Type): string => (type === VOID ? "" : ` -> ${typeName(type)}`);
const fieldText = ({ name, type }: Member | Binding): string => `${name}: ${typeName(type)}`;

const ownSignature = ({ syntax, parameters, definition }: UserFunction): Signature =>
  signatureOf(`fn ${syntax.name}`, parameters.map(fieldText), resultText(definition.result));

function builtInSignatures(name: string): Signature[] {
  const listed = builtins().get(name)?.overloads?.signatures;
  if (!listed)
    return (
      wgslForms()
        .get(name)
        ?.map((form) => signatureFromForm(form, name)) ?? []
    );
  return listed
    .filter(({ parameters }) => !parameters.some(isAbstract))
    .map(({ parameters, result }) =>
      signatureOf(`fn ${name}`, parameters.map(typeName), resultText(result)),
    );
}

function varKeyword(space: Space): string {
  if (space === Space.Function || space === Space.Handle) return "var ";
  return `var<${SPACES[space].name}${space === Space.Storage ? ", read_write" : ""}> `;
}

export class WgslRecorder extends Recorder<Checker, Thing, Type> {
  private get checker(): Checker {
    return this.state as Checker;
  }

  finish(): void {
    for (const binding of this.checker.globals.values()) {
      const { name, position, declaration, type: struct } = binding;
      this.declared(name, position, binding);
      if (declaration?.kind !== Syntax.Struct) continue;
      struct.members.forEach((member, index) =>
        this.declared(member.name, member.position, { struct, index }),
      );
    }
  }

  saysLess(): boolean {
    return false;
  }

  /** A declaration is seen from before it too. */
  globals(): ReadonlyMap<string, Declaration<Thing>> {
    return new Map(
      Array.from(this.checker.globals, ([name, thing]) => [
        name,
        { name, position: NOWHERE, thing },
      ]),
    );
  }

  entityOf(thing: Thing): Entity {
    if (!(thing instanceof Binding)) return this.member(thing.struct, thing.index);
    const { meaning, name, position, fn, declaration } = thing;
    if (meaning === Meaning.Type) return this.type(thing);
    if (meaning >= Meaning.Const) return this.value(thing);
    if (!fn) {
      const kind =
        declaration?.kind === Syntax.Function
          ? "function"
          : declaration?.kind === Syntax.Struct
            ? "struct"
            : "variable";
      return { name, position, kind };
    }
    return {
      name,
      position,
      kind: "function",
      code: () => (fn.stage ? `@${fn.stage} ` : "") + ownSignature(fn).label,
      shape: () => this.shapeOf(fn.definition.result),
      signatures: () => [ownSignature(fn)],
    };
  }

  shapeOf(outer: Type): Shape {
    const type = outer.kind === TypeKind.Pointer ? outer.element : outer;
    const name = typeName(type);
    if (type.kind === TypeKind.Vector)
      return vectorShape(name, type.count, ["xyzw", "rgba"], (count) =>
        this.shapeOf(vectorOf(type.scalar, count)),
      );
    const hasElements = isComposite(type) && type.kind !== TypeKind.Struct;
    const members = (): Entity[] => type.members.map((_, index) => this.member(type, index));
    return shapeWith(name, members, () => (hasElements ? this.shapeOf(type.element) : undefined));
  }

  builtIns(): ReadonlyMap<string, NameKind> {
    return builtInKinds();
  }

  builtIn(name: string, kind: NameKind): Entity {
    if (kind === "function") return builtInFunction(name, kind, () => builtInSignatures(name));
    const type = namedTypes().get(name);
    if (!type) return builtIn(name, kind);
    const code = (): string =>
      typeName(type) === name ? name : `alias ${name} = ${typeName(type)}`;
    return { ...builtIn(name, kind), code, shape: () => this.shapeOf(type) };
  }

  fixedWordsAfter(previous: Word): readonly string[] | undefined {
    if (previous.text === "@") return [...ATTRIBUTE_RULES.keys()];
    const open = bracketAfter(previous);
    if (!open) return previous.text === ";" ? undefined : fixedWords().get(previous.first.text);
    const name = open.text === "(" ? open.previous : undefined;
    return name && (name.previous?.text === "@" || name.text === "diagnostic")
      ? fixedWords().get(name.text)
      : undefined;
  }

  seemsDeclared({ previous, next }: Word): boolean {
    return (
      DECLARING.includes(previous?.text ?? "") || (next?.text === ":" && previous?.text !== "case")
    );
  }

  typeWordOf({ next }: Word): Word | undefined {
    return next?.text === ":" ? next.next : undefined;
  }

  probe(value: string): string {
    return `const probe_ = ${value};`;
  }

  private value(binding: Binding): Entity {
    const { meaning, name, position, type, space, variable, expression } = binding;
    const [keyword, kind] = VALUE_WORDS[meaning] ?? [varKeyword(space), "variable"];
    const value =
      kind === "constant"
        ? (expression?.value ?? variable?.value ?? variable?.lowered?.value)
        : undefined;
    const initializer = (): string =>
      value === undefined
        ? ""
        : ` = ${valueText(value, type, (each, parts) => `${typeName(each).replace(/<abstract-\w+>/, "")}(${parts})`)}`;
    return {
      name,
      position,
      kind,
      code: () => keyword + fieldText(binding) + initializer(),
      facts: () => (meaning === Meaning.Var ? variableFacts(variable, "group") : []),
      shape: () => this.shapeOf(type),
    };
  }

  private type({ name, position, type, declaration }: Binding): Entity {
    const shape = (): Shape => this.shapeOf(type);
    if (declaration?.kind !== Syntax.Struct)
      return {
        name,
        position,
        kind: "type",
        shape,
        code: () => `alias ${name} = ${typeName(type)}`,
      };
    const facts = (): string[] => {
      const { size, alignment } = this.checker.types.placed(type);
      return [structSizeFact(size, alignment)];
    };
    return {
      name,
      position,
      kind: "struct",
      shape,
      facts,
      code: () =>
        `struct ${name} {\n${type.members.map((member) => `  ${fieldText(member)},\n`).join("")}}`,
      signatures: () => [signatureOf(name, type.members.map(fieldText))],
    };
  }

  private member(struct: Type, index: number): Entity {
    const member = struct.members[index];
    const { name, position, type } = member;
    return {
      name,
      position,
      kind: "member",
      code: () => fieldText(member),
      facts: () => [placeText(this.checker.types.placed(struct).type.members[index])],
      shape: () => this.shapeOf(type),
    };
  }
}
