// HLSL's names, from the scopes of its checker.
import { Fault } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import { Call } from "../../front/hlsl/intrinsics/call.js";
import { CONSTANTS } from "../../front/hlsl/intrinsics/constants.js";
import { systemValues } from "../../front/hlsl/stages/semantics.js";
import type { Context } from "../../front/hlsl/state/context.js";
import {
  type Declared,
  Entity as Sort,
  type Meaning,
  type Scope,
} from "../../front/hlsl/state/scope.js";
import type { Typed } from "../../front/hlsl/state/typed.js";
import { Form, type HlslType, isArray } from "../../front/hlsl/state/types.js";
import { UserFunction } from "../../front/hlsl/state/user-function.js";
import { attributeNames } from "../../front/hlsl/syntax/attribute-names.js";
import { Family } from "../../front/hlsl/syntax/objects.js";
import { vocabulary, WordClass } from "../../front/hlsl/syntax/words.js";
import { Passing } from "../../front/shared/signatures.js";
import { Kind, Role, type Variable } from "../../front/shared/tree.js";
import { TypeKind } from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { NameKind, Signature } from "../interface.js";
import { bracketAfter, isCloser, type Word } from "../text/words.js";
import { declarator, followsType } from "./c-like.js";
import {
  builtIn,
  builtInFunction,
  type Entity,
  type Shape,
  shapeWith,
  signatureOf,
  vectorShape,
} from "./entity.js";
import { layoutFacts, valueText, variableFacts } from "./facts.js";
import { intrinsicForms, methodForms } from "./hlsl-signatures.js";
import { type Declaration, Recorder } from "./recorder.js";
import { signatureFromForm } from "./signature-table.js";

type Thing = Declared | UserFunction | Call;

const PASSING_WORDS: Partial<Record<Passing, string>> = {
  [Passing.Out]: "out ",
  [Passing.InOut]: "inout ",
};

const STORAGE_WORDS: Partial<Record<StorageClass, string>> = {
  [StorageClass.Private]: "static ",
  [StorageClass.Workgroup]: "groupshared ",
};

const builtInKinds = lazy(() => {
  const kinds = new Map<string, NameKind>();
  for (const name of intrinsicForms().keys()) kinds.set(name, "function");
  for (const name of vocabulary().names) {
    const wordClass = vocabulary().get(name)?.wordClass ?? WordClass.None;
    if (wordClass & WordClass.Type) kinds.set(name, "type");
    else if (wordClass & (WordClass.Reserved | WordClass.Modifier)) kinds.set(name, "keyword");
  }
  for (const name of Object.keys(CONSTANTS)) kinds.set(name, "constant");
  for (const name of ["ResourceDescriptorHeap", "SamplerDescriptorHeap"])
    kinds.set(name, "variable");
  return kinds.set("vk", "namespace");
});

const semantics = lazy(() => [
  ...["SV_TARGET", ...systemValues().keys()].filter((name) => name.startsWith("SV_")),
  ..."POSITION NORMAL TANGENT BINORMAL COLOR TEXCOORD BLENDINDICES BLENDWEIGHT register packoffset".split(
    " ",
  ),
]);

function ownSignature({ result, name, parameters, passing, syntax }: UserFunction): Signature {
  const texts = parameters.map(
    (type, i) =>
      (PASSING_WORDS[passing[i]] ?? "") + declarator(type.name, syntax.parameters[i].name.text),
  );
  return signatureOf(`${result.name} ${name}`, texts);
}

/** Whether a `[` starts an attribute, and not an index or a size. */
function opensAttribute(open: Word): boolean {
  let before = open.previous;
  while (before?.text === "]" && before.partner) before = before.partner.previous;
  return !before || [";", "{", "}", "[", "(", ","].includes(before.text);
}

/** Whether a colon follows a declared name, its sizes or its parameters, and so leads to a semantic. */
function leadsToSemantic(colon: Word): boolean {
  let word = colon.previous;
  while (word && isCloser(word) && word.partner) word = word.partner.previous;
  const before = word?.previous;
  if (!word?.isName || !before || ["struct", "class", "enum", "interface"].includes(before.text))
    return false;
  return followsType(word) || word.text === "register" || (before.text === ">" && !colon.parent);
}

export class HlslRecorder extends Recorder<Context, Thing, HlslType> {
  /** Each function's overloads, itself among them. */
  private readonly overloads = new Map<UserFunction, readonly UserFunction[]>();

  private get context(): Context {
    return this.state as Context;
  }

  finish(): void {
    for (const { name, thing } of [...this.declarations]) {
      const { meaning } = thing as Declared;
      if (meaning.kind !== Sort.Functions) continue;
      for (const fn of meaning.overloads) {
        this.overloads.set(fn, meaning.overloads);
        this.declared(name, fn.prototype.position, fn);
        if (fn.syntax !== fn.prototype) this.declared(name, fn.syntax.position, fn);
      }
    }
  }

  /** A name is looked up again after its call has been resolved. */
  saysLess(later: Thing, earlier: Thing): boolean {
    return "meaning" in later && !("meaning" in earlier);
  }

  globals(): ReadonlyMap<string, Declaration<Thing>> {
    const { globalScope } = this.context;
    return new Map(
      globalScope.memberNames().map((name) => {
        const thing = globalScope.member(name) as Declared;
        return [name, { name, position: thing.position, thing }];
      }),
    );
  }

  entityOf(thing: Thing, name: string): Entity | undefined {
    if (thing instanceof UserFunction)
      return thing.isOperator ? undefined : this.userFunction(thing);
    if (thing instanceof Call)
      return intrinsicForms().has(thing.name) ? this.builtIn(thing.name, "function") : undefined;
    return this.named(name, thing.position, thing.meaning);
  }

  shapeOf(outer: HlslType): Shape {
    const { types } = this.context;
    const type = outer.object?.family === Family.Constants ? outer.element : outer;
    const { name, form, scalar, columns, element, scope } = type;
    if (form === Form.Vector || (form === Form.Scalar && !type.pointee))
      return vectorShape(name, columns, ["xyzw", "rgba"], (count) =>
        this.shapeOf(types.lanes(scalar, count)),
      );
    if (form === Form.Matrix)
      return shapeWith(
        name,
        () => this.matrixElements(type),
        () => this.shapeOf(types.vector(scalar, columns)),
      );
    const members = (): Entity[] =>
      form === Form.Struct ? this.namesIn(scope) : this.methodsOf(type);
    return shapeWith(name, members, () =>
      isArray(type) || form === Form.Resource ? this.shapeOf(element) : undefined,
    );
  }

  builtIns(): ReadonlyMap<string, NameKind> {
    return builtInKinds();
  }

  builtIn(fullName: string, kind: NameKind): Entity {
    const name = fullName.replace("vk::", "");
    const plain = builtIn(name, kind);
    const forms = intrinsicForms().get(fullName);
    if (forms)
      return builtInFunction(name, kind, () =>
        forms.map((form) => signatureFromForm(form, fullName)),
      );
    if (kind === "constant")
      return { ...plain, code: () => `const uint ${fullName} = ${CONSTANTS[fullName]}` };
    if (kind === "namespace") {
      const own = [...builtInKinds()].filter(([each]) => each.startsWith("vk::"));
      return { ...plain, inner: () => own.map((each) => this.builtIn(...each)) };
    }
    const type = this.context.types.find(name);
    return type ? { ...plain, shape: () => this.shapeOf(type) } : plain;
  }

  fixedWordsAfter(previous: Word): readonly string[] | undefined {
    if (previous.text === ":") return leadsToSemantic(previous) ? semantics() : undefined;
    const open = bracketAfter(previous);
    if (open?.text === "[" && opensAttribute(open)) return attributeNames(previous.text === "::");
    return ["register", "packoffset"].includes(open?.previous?.text ?? "") ? [] : undefined;
  }

  seemsDeclared(word: Word): boolean {
    return followsType(word);
  }

  typeWordOf({ previous }: Word): Word | undefined {
    return previous;
  }

  probe(value: string): string {
    return `static float probe_ = ${value};`;
  }

  private namesIn(scope: Scope | undefined): Entity[] {
    return [...new Set(scope?.memberNames())].flatMap(
      (name) => this.entityOf(scope?.member(name) as Declared, name) ?? [],
    );
  }

  private named(name: string, position: Position, meaning: Meaning): Entity | undefined {
    switch (meaning.kind) {
      case Sort.Value:
        return this.value(name, position, meaning.use);
      case Sort.Type:
        return this.type(name, position, meaning.type);
      case Sort.Field: {
        const { type, declarator: syntax } = meaning.path[meaning.path.length - 1];
        return {
          name,
          // The members of HLSL's own structs are declared where those are first named.
          position: syntax ? position : NOWHERE,
          kind: "member",
          code: () =>
            declarator(type.name, name) + (syntax?.semantic ? ` : ${syntax.semantic}` : ""),
          facts: () => layoutFacts(this.context.globals, name, position),
          shape: () => this.shapeOf(type),
        };
      }
      case Sort.Functions: {
        const fn =
          meaning.overloads.find(({ prototype }) => prototype.position === position) ??
          (meaning.templates.length > 0 ? undefined : meaning.overloads[0]);
        return fn ? this.entityOf(fn, name) : { name, position, kind: "function" };
      }
      case Sort.Namespace:
        return {
          name,
          position,
          kind: "namespace",
          code: () => `namespace ${name}`,
          inner: () => this.namesIn(meaning.scope),
        };
      case Sort.Broken:
        return { name, position, kind: "variable" };
      default:
        return { name, position, kind: "struct" };
    }
  }

  private value(name: string, position: Position, use: () => Typed): Entity {
    let used: Typed;
    try {
      used = use();
    } catch (caught) {
      // Such as group-shared memory, in a stage that has none.
      if (caught instanceof Fault) return { name, position, kind: "variable" };
      throw caught;
    }
    const { type, node } = used;
    const { variable } = node;
    const { globals } = this.context;
    const value = type.holdsResources
      ? undefined
      : (node.value ?? (variable?.role === Role.Constant ? variable.lowered?.value : undefined));
    const isParameter = variable?.role === Role.Parameter || variable?.role === Role.Reference;
    const code = (): string => {
      if (value === undefined)
        return (
          (STORAGE_WORDS[variable?.storage ?? StorageClass.Function] ?? "") +
          declarator(type.name, name)
        );
      const text = valueText(value, node.type, ({ kind }, parts) =>
        kind === TypeKind.Vector && type.form === Form.Vector
          ? `${type.name}(${parts})`
          : `{ ${parts} }`,
      );
      return `const ${declarator(type.name, name)} = ${text}`;
    };
    const own = (): Variable | undefined =>
      globals.find((each) => each.position === position && each.name === name);
    return {
      name,
      position,
      kind: value !== undefined ? "constant" : isParameter ? "parameter" : "variable",
      code,
      facts: () =>
        node.kind === Kind.Member || !own()
          ? layoutFacts(globals, name, position)
          : variableFacts(own(), "set"),
      shape: () => this.shapeOf(type),
    };
  }

  private type(name: string, position: Position, type: HlslType): Entity {
    const isOwn = type.scope !== undefined && type.name.replace(/<.*/, "") === name;
    const fields = (): string =>
      type.fields
        .filter(({ declarator }) => declarator)
        .map((field) => `  ${declarator(field.type.name, field.name)};\n`)
        .join("");
    const code = (): string => {
      if (!isOwn) return `typedef ${declarator(type.name, name)}`;
      if (type.form !== Form.Struct) return `enum ${name} : ${type.element.name}`;
      return `struct ${type.name}${type.base ? ` : ${type.base.name}` : ""} {\n${fields()}}`;
    };
    return {
      name,
      position,
      kind: isOwn ? "struct" : "type",
      code,
      shape: () => this.shapeOf(type),
      inner: () => this.namesIn(type.scope),
    };
  }

  private userFunction(fn: UserFunction): Entity {
    const others = this.overloads.get(fn)?.filter((each) => each !== fn) ?? [];
    return {
      name: fn.syntax.head.name.text,
      position: fn.syntax.position,
      kind: fn.self ? "method" : "function",
      code: () => ownSignature(fn).label,
      shape: () => this.shapeOf(fn.result),
      signatures: () => [fn, ...others].map(ownSignature),
      inner: () => this.namesIn(fn.self?.scope),
    };
  }

  private methodsOf({ object, element }: HlslType): Entity[] {
    if (!object) return [];
    const { types } = this.context;
    const holds = element !== types.void;
    return Array.from(methodForms(object), ([name, generic]) => {
      const forms = generic.map((form) =>
        holds
          ? form.replace(/\bT\b/g, element.name).replace("S4", `${element.scalar.name}4`)
          : form,
      );
      const result = generic[0].startsWith("T ") ? element : types.find(forms[0].split(" ")[0]);
      const method = builtInFunction(name, "method", () =>
        forms.map((form) => signatureFromForm(form, name)),
      );
      return { ...method, shape: () => result && this.shapeOf(result) };
    });
  }

  private matrixElements({ rows, columns, scalar }: HlslType): Entity[] {
    return Array.from({ length: rows * columns }, (_, i) => [Math.floor(i / columns), i % columns])
      .flatMap(([row, column]) => [`_m${row}${column}`, `_${row + 1}${column + 1}`])
      .map((name) => ({
        ...builtIn(name, "member"),
        code: () => scalar.name,
        shape: () => this.shapeOf(scalar),
      }));
  }
}
