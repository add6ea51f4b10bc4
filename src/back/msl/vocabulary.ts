// The words that C++ and Metal's library keep for themselves.

import { lazy } from "../../base/lazy.js";

const KEYWORDS = `
  alignas alignof and and_eq array asm assert auto bitand bitor break case catch char16_t char32_t
  class coherent compl const const_cast constant constexpr continue decltype default defined delete
  device do double dynamic_cast else enum explicit export extern false for fragment friend goto if
  inline kernel main metal mutable namespace new noexcept not not_eq nullptr object_data operator or
  or_eq private protected ptrdiff_t public ray_data register reinterpret_cast restrict return sampler
  signed size_t sizeof static static_assert static_cast struct switch template this thread
  thread_local threadgroup threadgroup_imageblock throw true try typedef typeid typename typeof union
  unsigned using vertex virtual void volatile wchar_t while xor xor_eq INFINITY NAN NULL`;

/** Types, and macros, which reach even a member. */
const FAMILIES =
  /^(?:(?:packed_)?(?:bool|u?char|u?short|u?int|u?long|half|b?float)(?:\d+(?:x\d)?|\d+_t)?|(?:texture|depth)(?:[123]d|cube|_buffer)(?:_ms)?(?:_array)?|(?:METAL|FP|B?FLT|DBL|HALF|[SU]?CHAR|U?SHRT|U?INT|U?L?LONG)_(?:M(?:AX|IN)(?:_\w*EXP)?|EPSILON|\w*DIG|RADIX|BIT|FUNC|ILOGB(?:0|NAN))|M_[A-Z0-9_]+_[FH]|MAX(?:B?FLOAT|HALF)|HUGE_VAL[A-Z]*)$/;

/** What the output itself spells, with no instruction of that name to say so. */
const PREDECLARED =
  /^(?:as_type|compare_exchange|discard_fragment|isFirstTrip|is_function_constant_defined|mem_flags|saturate|select|atomic_(?:u?int|float|\w+_explicit|thread_fence)|memory_(?:order_(?:relaxed|seq_cst)|coherence_device)|simd_(?:ballot|is_helper_thread)|thread_scope_[a-z]+|\w+_given|\w*group_barrier|argument_buffer\d+|ArgumentBuffer\d+)$/;

/** `using namespace metal` would make a function, a constant or a struct of these names ambiguous. */
const LIBRARY = `
  abs absdiff access acos acosh address addsat all any array_ref asin asinh atan atan2 atanh atomic
  bias border_color ceil clamp clz command_buffer compare_func component conditional coord copysign cos cosh cospi
  cross ctz cull_mode declval determinant dfdx dfdy distance distance_squared divide dot enable_if exp exp10
  exp2 extract_bits fabs faceforward fast fdim filter floor fma fmax fmax3 fmedian3 fmin fmin3 fmod
  fract frexp fwidth get_num_samples get_sample_position gradient2d gradient3d gradientcube hadd
  ilogb imageblock insert_bits interpolant interpolation isfinite isinf isnan isnormal isordered
  isunordered ldexp length length_squared level lod_clamp log log10 log2 mad24 madhi madsat
  mag_filter matrix max max3 max_anisotropy median3 memory_order mesh min min3 min_filter
  min_lod_clamp mip_filter mix modf mul24 mulhi nextafter normalize numeric_limits os_log popcount
  pow powr precise primitive_type raytracing reflect refract reverse_bits rhadd rint rotate round rsqrt sign
  signbit sin sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi tensor topology
  transpose trunc uniform vec winding`;

const LIBRARY_FAMILIES =
  /^(?:atomic|quad|simd|simdgroup|s?r(?:gb?a?)?\d+\w*(?:norm|a2|b10f|e5)|(?:un)?pack_\w+_to|is_(?:same|signed|unsigned))(?:_|$)/;

const wordsOf = (text: string): Set<string> => new Set(text.trim().split(/\s+/));
const keywords = lazy(() => wordsOf(KEYWORDS));
export const libraryWords = lazy(() => wordsOf(LIBRARY));

export const isMslKeyword = (name: string): boolean => keywords().has(name) || FAMILIES.test(name);

export const isMslPredeclared = (name: string): boolean => PREDECLARED.test(name);

export const isInLibrary = (name: string): boolean =>
  libraryWords().has(name) || LIBRARY_FAMILIES.test(name);

/** C++ reserves two underscores in a row, and Metal's headers use those that start a name. */
export function mslIdentifierOf(name: string): string {
  if (/^[a-zA-Z][a-zA-Z0-9]*(?:_[a-zA-Z0-9]+)*$/.test(name)) return name;
  const word = name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[\W_]+/g, "_")
    .replace(/^_(?=[A-Z]|$)/, "");
  return /^\d/.test(word) ? `_${word}` : word;
}
