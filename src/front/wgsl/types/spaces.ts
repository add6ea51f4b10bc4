import { StorageClass } from "../../../spirv/grammar/enums.generated.js";

/** An address space with an access mode. Only `storage` has more than one. */
export const enum Space {
  Function,
  Private,
  Workgroup,
  Uniform,
  Immediate,
  ReadOnlyStorage,
  Storage,
  Handle,
}

interface SpaceFacts {
  readonly name: string;
  readonly storage: StorageClass;
  readonly isWritable: boolean;
}

export const SPACES: readonly SpaceFacts[] = [
  { name: "function", storage: StorageClass.Function, isWritable: true },
  { name: "private", storage: StorageClass.Private, isWritable: true },
  { name: "workgroup", storage: StorageClass.Workgroup, isWritable: true },
  { name: "uniform", storage: StorageClass.Uniform, isWritable: false },
  { name: "immediate", storage: StorageClass.PushConstant, isWritable: false },
  { name: "storage", storage: StorageClass.StorageBuffer, isWritable: false },
  { name: "storage", storage: StorageClass.StorageBuffer, isWritable: true },
  { name: "handle", storage: StorageClass.UniformConstant, isWritable: false },
];

export const SPACE_NAMES = ["function", "private", "workgroup", "uniform", "immediate", "storage"];
export const ACCESS_MODES = ["read", "write", "read_write"];

/** Whether the host sees its bytes, so that its types have a layout. */
export const isHostShared = (space: Space): boolean =>
  space >= Space.Uniform && space <= Space.Storage;

export const isStorage = (space: Space): boolean =>
  space === Space.ReadOnlyStorage || space === Space.Storage;
