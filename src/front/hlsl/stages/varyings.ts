// The variables through which a stage talks, and their locations.
import { fail } from "../../../base/diagnostics.js";
import { decorate, decorationValue, undecorate } from "../../../ir/annotations.js";
import { locationCount } from "../../../ir/layout.js";
import { F32, Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Variable } from "../../shared/tree.js";
import { Context } from "../check/context.js";
import type { Direction } from "./ports.js";

interface Located {
  readonly variable: Variable;
  /** In upper case, with its index. */
  readonly semantic: string | undefined;
  readonly slots: number;
}

/** Where the stage before put each semantic. */
export type Locations = ReadonlyMap<string, number>;

export const INPUT: Direction = { storage: StorageClass.Input };
export const OUTPUT: Direction = { storage: StorageClass.Output };

export class Varyings {
  readonly all: Variable[] = [];
  private readonly byKey = new Map<string, Variable>();
  private readonly locatedOnes: Located[] = [];
  /** For a clip or cull array: how many distances each semantic index has. */
  private readonly distances = new Map<Variable, number[]>();

  constructor(private readonly c: Context) {}

  builtIn(builtIn: BuiltIn, type: Type, direction: Direction, name: string): Variable {
    const key = `${direction.storage} ${direction.stream} ${builtIn}`;
    let variable = this.byKey.get(key);
    if (variable) return variable;
    this.byKey.set(key, (variable = this.declare(name, type, direction)));
    decorate(variable, Decoration.BuiltIn, builtIn);
    if (builtIn !== BuiltIn.TessLevelOuter && builtIn !== BuiltIn.TessLevelInner)
      undecorate(variable, Decoration.Patch);
    return variable;
  }

  located(
    name: string,
    type: Type,
    direction: Direction,
    semantic: string | undefined,
    location: number | undefined,
  ): Variable {
    const { c } = this;
    const key = `${direction.storage} ${direction.stream} ${direction.decoration} ${semantic ?? `-${this.all.length}`}`;
    const earlier = this.byKey.get(key);
    if (earlier) {
      // A hull shader's two functions both read the patch.
      const isSame =
        earlier.type === (direction.count ? c.module.arrayOf(type, direction.count) : type);
      if (isSame && (direction.storage === StorageClass.Input || c.stage.stage === "tess-control"))
        return earlier;
      if (location === undefined) {
        c.fail("invalid-semantic", `the semantic ${semantic} is used twice`, {
          notes: [{ message: "the earlier use is here", position: earlier.position }],
        });
      }
    }
    const variable = this.declare(name, type, direction);
    if (location !== undefined) decorate(variable, Decoration.Location, location);
    this.byKey.set(key, variable);
    this.locatedOnes.push({ variable, semantic, slots: locationCount(type) });
    return variable;
  }

  /** Distances are packed in the order of their indices. Gives a function for where these start. */
  addDistances(
    variable: Variable,
    { count }: Direction,
    index: number,
    size: number,
  ): () => number {
    const { module } = this.c;
    if (index > 7)
      this.c.fail("invalid-semantic", "the index of a clip or cull distance is at most 7");
    const sizes = this.distances.get(variable) ?? [];
    const sumBelow = (end: number): number =>
      sizes.slice(0, end).reduce((sum, each) => sum + each, 0);
    this.distances.set(variable, sizes);
    sizes[index] = size;
    const array = module.arrayOf(F32, sumBelow(Infinity));
    variable.type = count ? module.arrayOf(array, count) : array;
    return () => sumBelow(index);
  }

  /** Gives the outputs' locations. */
  assignLocations(previous: Locations | undefined): Locations {
    const { stage } = this.c.stage;
    // Between hull and domain, constants and control points can be declared in either order.
    this.assign(StorageClass.Input, stage === "tess-evaluation", previous);
    return this.assign(StorageClass.Output, stage === "tess-control", undefined);
  }

  private assign(
    storage: StorageClass,
    isAlphabetical: boolean,
    previous: Locations | undefined,
  ): Locations {
    const own = this.locatedOnes.filter(({ variable }) => variable.storage === storage);
    if (isAlphabetical) own.sort((a, b) => ((a.semantic ?? "") < (b.semantic ?? "") ? -1 : 1));
    const owners = new Map<number, Variable>();
    const locations = new Map<string, number>();
    function take({ variable, semantic, slots }: Located, location: number): void {
      decorate(variable, Decoration.Location, location);
      if (semantic) locations.set(semantic, location);
      if (decorationValue(variable, Decoration.Index)) return;
      for (let at = location; at < location + slots; at++) {
        const owner = owners.get(at);
        if (owner)
          fail(
            "overlapping-locations",
            `'${variable.name}' and '${owner.name}' both take location ${at}`,
            variable.position,
          );
        owners.set(at, variable);
      }
    }
    const open: Located[] = [];
    for (const each of own) {
      const location =
        decorationValue(each.variable, Decoration.Location) ?? previous?.get(each.semantic ?? "");
      if (location === undefined) open.push(each);
      else take(each, location);
    }
    // An input that the stage before does not give must not land on another of its outputs.
    let next = previous ? Math.max(-1, ...previous.values()) + 1 : 0;
    for (const each of open) {
      for (let at = next; at < next + each.slots; at++) if (owners.has(at)) next = at + 1;
      take(each, next);
      next += each.slots;
    }
    return locations;
  }

  private declare(
    name: string,
    type: Type,
    { storage, count, decoration, stream }: Direction,
  ): Variable {
    const { c } = this;
    const variable = c.global(name, count ? c.module.arrayOf(type, count) : type, storage);
    const { kind, width } = withoutArrays(type).scalar;
    const isWhole = kind === TypeKind.Int || width === 64;
    if (isWhole && storage === StorageClass.Input && c.stage.stage === "fragment")
      decorate(variable, Decoration.Flat);
    if (decoration !== undefined) decorate(variable, decoration);
    if (stream) decorate(variable, Decoration.Stream, stream);
    this.all.push(variable);
    return variable;
  }
}
