// What writing needs to know of a reflected type, worked out once: where each scalar goes, and where
// each name leads. All types share one class, so that the writer's code is monomorphic.
import { scalarSize, sizeOf } from "../reflect/data-types.js";
import type { ArrayType, DataType, ScalarName } from "../reflect/reflection.js";

export const enum Shape {
  Scalar,
  /** A vector or a matrix. */
  Numbers,
  Array,
  Struct,
  /** A texture or the like. */
  Opaque,
}

/** The scalars that have a fast way. The first three index a list of typed arrays. */
export const enum Word {
  Float,
  Signed,
  Unsigned,
  Other,
}

const WORDS: Partial<Record<ScalarName, Word>> = {
  f32: Word.Float,
  i32: Word.Signed,
  u32: Word.Unsigned,
};

/** Where a name leads, from the start of a struct. */
export interface Place {
  readonly name: string;
  readonly plan: Plan;
  readonly offset: number;
  /** If the name ends in an index: the array from that element on. */
  readonly rest: Plan | undefined;
}

/** An array with no count has names without end, so only so many are remembered. */
const MAX_NAMES = 10_000;
const STEP = /\.([^.[\]]+)|\[(\d+)\]|./gs;

function scalarOffsets(type: DataType): number[] {
  if (type.kind !== "vector" && type.kind !== "matrix") return [0];
  const size = scalarSize(type.scalar);
  if (type.kind === "vector") return Array.from({ length: type.count }, (_, i) => i * size);
  const { columns, rows, stride, rowMajor } = type;
  const [across, down] = rowMajor ? [size, stride] : [stride, size];
  return Array.from(
    { length: columns * rows },
    (_, i) => Math.floor(i / rows) * across + (i % rows) * down,
  );
}

export class Plan {
  readonly shape: Shape = Shape.Opaque;
  readonly size: number;
  /** How many scalars it has. An array with no count has none. */
  readonly scalarCount: number = 0;
  /** What its scalars are, if they are all alike and follow one another with no gap. */
  readonly denseWord: Word = Word.Other;
  /** Whether it is, or ends in, an array with no count. */
  readonly isOpen: boolean = false;

  // Of a scalar, vector or matrix.
  readonly scalar: ScalarName = "u64";
  readonly word: Word = Word.Other;
  readonly offsets: readonly number[] = [];

  // Of an array.
  readonly element: Plan = this;
  readonly stride: number = 0;
  readonly count: number = 0;

  // Of a struct.
  readonly members: readonly Place[] = [];
  /** The member of a block that only wraps a WGSL variable, and so has no name. */
  readonly wrapped: Place | undefined = undefined;
  private readonly places = new Map<string, Place>();
  /** What the keys of the last object led to. The next one is likely to have the same. */
  private readonly recent: Place[] = [];

  constructor(readonly type: DataType) {
    this.size = sizeOf(type);
    if (type.kind === "array") {
      const element = (this.element = planOf(type.element));
      this.shape = Shape.Array;
      this.stride = type.stride;
      this.count = type.count ?? Infinity;
      this.isOpen = type.count === undefined;
      this.scalarCount = (type.count ?? 0) * element.scalarCount;
      if (type.stride === 4 * element.scalarCount) this.denseWord = element.denseWord;
    } else if (type.kind === "struct") {
      this.shape = Shape.Struct;
      this.members = type.members.map(({ name, offset, type }) => ({
        name,
        plan: planOf(type),
        offset,
        rest: undefined,
      }));
      for (const member of this.members) {
        this.places.set(member.name, member);
        this.scalarCount += member.plan.scalarCount;
        this.isOpen = member.plan.isOpen;
      }
      if (this.members.length === 1) this.wrapped = this.places.get("");
    } else if ("size" in type) {
      if (type.kind !== "address") this.scalar = type.scalar;
      this.word = WORDS[this.scalar] ?? Word.Other;
      this.offsets = scalarOffsets(type);
      this.scalarCount = this.offsets.length;
      this.shape = this.scalarCount === 1 ? Shape.Scalar : Shape.Numbers;
      if (this.offsets.every((offset, i) => offset === 4 * i)) this.denseWord = this.word;
    }
  }

  /** For a member's name, or one of WebGL's such as `lights[0].color`. Gives a message if it fails. */
  find(name: string): Place | string {
    const known = this.places.get(name);
    if (known) return known;
    const place = follow(this, name);
    if (typeof place !== "string" && this.places.size < MAX_NAMES) this.places.set(name, place);
    return place;
  }

  /** The same for an object's key, which is the `index`th that it has. */
  findKey(name: string, index: number): Place | string {
    const { recent } = this;
    if (index < recent.length && recent[index].name === name) return recent[index];
    const place = this.find(name);
    if (typeof place !== "string") recent[index] = place;
    return place;
  }
}

function follow(struct: Plan, name: string): Place | string {
  let { plan, offset, rest } = struct.wrapped ?? { plan: struct, offset: 0, rest: undefined };
  // WebGL puts a block's name before its members, if the block has an instance name.
  const prefix = "name" in struct.type ? `${struct.type.name}.` : ".";
  const isPrefixed =
    name.startsWith(prefix) && !struct.members.some((m) => `${m.name}.` === prefix);
  const path = isPrefixed ? name.slice(prefix.length) : name;
  for (const [, key, digits] of (path[0] === "[" ? path : `.${path}`).matchAll(STEP)) {
    const { members, count, stride, type } = plan;
    const member = members.find((each) => each.name === key);
    const index = Number(digits);
    if (member) {
      ({ plan, rest } = member);
      offset += member.offset;
    } else if (index < count) {
      const left = plan.isOpen ? undefined : count - index;
      rest = new Plan({ ...(type as ArrayType), count: left, size: (left ?? 0) * stride });
      plan = plan.element;
      offset += index * stride;
    } else {
      const names = members.map((each) => each.name).join(", ");
      const owner = plan === struct ? "it" : "that part";
      const reason = names ? `; ${owner} has ${names}` : "";
      return `has no member '${name}'${index >= count && count ? `; the array has ${count} elements` : reason}`;
    }
  }
  return { name, plan, offset, rest };
}

const plans = new WeakMap<DataType, Plan>();

export function planOf(type: DataType): Plan {
  let plan = plans.get(type);
  if (!plan) plans.set(type, (plan = new Plan(type)));
  return plan;
}

/** Each buffer of an array of descriptors has bytes of its own. */
export function planOfBlock(type: DataType): Plan {
  return type.kind === "array" && type.stride === 0 ? planOfBlock(type.element) : planOf(type);
}
