// Writes JavaScript values into a buffer's bytes, where the plan of a type says that they go.
import type { MatrixType } from "../reflect/reflection.js";
import { type Place, type Plan, Shape, Word } from "./block-plan.js";
import { type Memory, Refusal } from "./memory.js";

/**
 * A struct is an object, or a list of its members. A vector, matrix or array is a list of its parts
 * or one flat list of its scalars, and a matrix goes column by column whatever its layout. A key may
 * be one of WebGL's names, such as `lights[0].color`.
 */
export type BlockValue =
  | number
  | bigint
  | boolean
  | undefined
  | ArrayLike<BlockValue>
  | { readonly [member: string]: BlockValue };

type List = ArrayLike<BlockValue>;
type Members = Readonly<Record<string, BlockValue>>;

const isList = (value: unknown): value is List =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && (value as Uint8Array).length !== undefined);

const isFlat = (list: List): boolean => typeof list[0] !== "object" && list[0] !== undefined;

function within(step: string, caught: unknown): unknown {
  if (caught instanceof Refusal) caught.path = step + caught.path;
  return caught;
}

/** As in WebGL, a list that is given to an element of an array runs on into those after it. */
function planAt({ plan, rest }: Place, value: BlockValue): Plan {
  if (!rest || plan.shape > Shape.Numbers || !isList(value)) return plan;
  return isFlat(value) || plan.type.kind !== "matrix" ? rest : plan;
}

/** A block that wraps a variable takes that variable's value, as well as a list of that one. */
function isBare({ plan }: Place, value: BlockValue): boolean {
  if (!isList(value)) return typeof value !== "object";
  return value.length !== 1 || (plan.shape === Shape.Array && !isList(value[0]));
}

/** Takes the scalars from `list[next]` on. */
function writeFlat(memory: Memory, plan: Plan, offset: number, list: List, next: number): void {
  if (plan.shape === Shape.Array) {
    const { element, stride, count, scalarCount } = plan;
    for (let i = 0; i < count && scalarCount > 0; i++)
      writeFlat(memory, element, offset + i * stride, list, next + i * element.scalarCount);
  } else if (plan.shape === Shape.Struct) {
    for (const member of plan.members) {
      writeFlat(memory, member.plan, offset + member.offset, list, next);
      next += member.plan.scalarCount;
    }
  } else {
    writeScalars(memory, plan, offset, list, next);
  }
}

function writeScalars(memory: Memory, plan: Plan, offset: number, list: List, next: number): void {
  const { offsets } = plan;
  const { view } = memory;
  const isFloat = plan.word === Word.Float;
  for (let i = 0; i < offsets.length; i++) {
    const value = list[next + i];
    // A number that is passed to a function may be boxed, so the usual case stays here.
    if (isFloat && typeof value === "number") view.setFloat32(offset + offsets[i], value, true);
    else memory.store(plan, offset + offsets[i], value);
  }
}

function joinColumns({ rows }: MatrixType, columns: List): List {
  const scalars: BlockValue[] = [];
  for (let i = 0; i < columns.length; i++) {
    const column = columns[i];
    if (!isList(column) || column.length !== rows)
      throw new Refusal(`must have columns of ${rows} numbers`);
    for (let row = 0; row < rows; row++) scalars.push(column[row]);
  }
  return scalars;
}

function writeNumbers(memory: Memory, plan: Plan, offset: number, list: List): void {
  const { scalarCount, type } = plan;
  if (list.length !== scalarCount && type.kind === "matrix" && !isFlat(list))
    list = joinColumns(type, list);
  if (list.length !== scalarCount) {
    const wanted = scalarCount === 1 ? "be one number" : `have ${scalarCount} numbers`;
    throw new Refusal(`must ${wanted}, not ${list.length}`);
  }
  writeScalars(memory, plan, offset, list, 0);
}

function writeArray(memory: Memory, plan: Plan, offset: number, list: List): void {
  const { element, stride } = plan;
  const { scalarCount, shape } = element;
  const flat = isFlat(list);
  const count = flat ? list.length / scalarCount : list.length;
  if (count % 1 !== 0)
    throw new Refusal(`must have a multiple of ${scalarCount} numbers, not ${list.length}`);
  if (count > plan.count)
    throw new Refusal(`has room for ${plan.count} elements, not ${count}`, RangeError);
  let i = 0;
  try {
    for (; i < count; i++, offset += stride) {
      if (!flat) write(memory, element, offset, list[i]);
      else if (shape <= Shape.Numbers) writeScalars(memory, element, offset, list, i * scalarCount);
      else writeFlat(memory, element, offset, list, i * scalarCount);
    }
  } catch (caught) {
    throw within(`[${i}]`, caught);
  }
}

function writeAt(memory: Memory, place: Place | string, offset: number, value: BlockValue): void {
  if (typeof place === "string") throw new Refusal(place);
  try {
    write(memory, planAt(place, value), offset + place.offset, value);
  } catch (caught) {
    throw within(place.name && `.${place.name}`, caught);
  }
}

function writeStruct(memory: Memory, plan: Plan, offset: number, value: BlockValue): void {
  const { members, wrapped } = plan;
  if (wrapped && isBare(wrapped, value))
    return write(memory, wrapped.plan, offset + wrapped.offset, value);
  if (typeof value !== "object" || value === null) throw new Refusal("must be an object");
  if (!isList(value)) {
    let index = 0;
    // V8 makes this form of the loop, with its check, free of lookups.
    for (const name in value) {
      if (Object.prototype.hasOwnProperty.call(value, name))
        writeAt(memory, plan.findKey(name, index++), offset, (value as Members)[name]);
    }
  } else if (value.length > members.length) {
    throw new Refusal(`has ${members.length} members, not ${value.length}`);
  } else {
    for (let i = 0; i < value.length; i++) writeAt(memory, members[i], offset, value[i]);
  }
}

/** What is undefined is left as it is. */
function write(memory: Memory, plan: Plan, offset: number, value: BlockValue): void {
  const { shape } = plan;
  if (value === undefined) return;
  if (shape === Shape.Scalar && typeof value !== "object") return memory.store(plan, offset, value);
  if (shape === Shape.Struct) return writeStruct(memory, plan, offset, value);
  if (shape === Shape.Opaque) throw new Refusal(`is a ${plan.type.kind}, which has no bytes`);
  if (memory.copy(plan, offset, value)) return;
  if (!isList(value)) {
    if (shape === Shape.Scalar) return memory.store(plan, offset, value);
    throw new Refusal("must be an array or a typed array");
  }
  if (shape === Shape.Array) writeArray(memory, plan, offset, value);
  else writeNumbers(memory, plan, offset, value);
}

/** With as many elements as the value has, for an array at the end that has no count. */
export function byteLengthOf(plan: Plan, value: BlockValue): number {
  const { size, members, wrapped } = plan;
  if (!plan.isOpen || typeof value !== "object" || value === null) return size;
  const endOf = (place: Place | string, part: BlockValue): number =>
    typeof place === "string" ? 0 : place.offset + byteLengthOf(planAt(place, part), part);
  if (!isList(value)) {
    return Object.entries(value).reduce((end, [name, part]) => {
      const endOfPart = endOf(plan.find(name), part);
      return Math.max(end, wholeElements(plan, endOfPart));
    }, size);
  }
  if (plan.shape === Shape.Array)
    return Math.ceil(value.length / (isFlat(value) ? plan.element.scalarCount : 1)) * plan.stride;
  const last = members.length - 1;
  return Math.max(
    size,
    endOf(members[last], wrapped && isBare(wrapped, value) ? value : value[last]),
  );
}

/** A name may reach only part of an element of the open array, and the whole must have room. */
function wholeElements({ shape, members, stride }: Plan, end: number): number {
  if (shape === Shape.Array) return Math.ceil(end / stride) * stride;
  const { plan, offset } = members[members.length - 1];
  return end > offset ? offset + wholeElements(plan, end - offset) : end;
}

function checkRoom({ size }: Memory, needed: number): void {
  if (size < needed)
    throw new RangeError(`the block needs ${needed} bytes, and the target has ${size}`);
}

function errorOf(caught: unknown): unknown {
  if (!(caught instanceof Refusal)) return caught;
  const place = caught.path.replace(/^\./, "");
  return new caught.kind(`${place ? `'${place}'` : "the block"} ${caught.problem}`);
}

export function writeValues(memory: Memory, block: Plan, values: BlockValue): void {
  checkRoom(memory, block.isOpen ? byteLengthOf(block, values) : block.size);
  try {
    write(memory, block, 0, values);
  } catch (caught) {
    throw errorOf(caught);
  }
}

/** The memory must have room for the part of the block that has a fixed size. */
export function writeValue(memory: Memory, block: Plan, name: string, value: BlockValue): void {
  if (block.isOpen) return writeValues(memory, block, { [name]: value });
  try {
    writeAt(memory, block.find(name), 0, value);
  } catch (caught) {
    throw errorOf(caught);
  }
}

/** Writes the initializers of loose uniforms. */
export function writeDefaults(memory: Memory, { type, members }: Plan): void {
  if (type.kind !== "struct") return;
  type.members.forEach((member, i) =>
    write(memory, members[i].plan, member.offset, member.default),
  );
}
