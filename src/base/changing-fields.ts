/**
 * V8 takes a field that has never changed for a constant. When one first does, it throws away all
 * optimized code that reads the field, which for a class of the IR is half of the compiler. This
 * changes every field of a sample beforehand. The class must keep the sample, or V8 forgets.
 */
export const withChangingFields = <T extends object>(sample: T): T => Object.assign(sample, sample);
