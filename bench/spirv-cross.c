// Translates modules with SPIRV-Cross's library, for cross.js.
//   spirv-cross hlsl|msl ROUNDS FILE...
// For each round it prints a line with the processor time of each module in milliseconds, or -1
// for one that it refuses.
#include <spirv_cross/spirv_cross_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int translate(const SpvId* words, size_t count, int is_hlsl) {
  spvc_context context;
  spvc_parsed_ir module;
  spvc_compiler compiler;
  spvc_compiler_options options;
  const char* text;
  const spvc_backend backend = is_hlsl ? SPVC_BACKEND_HLSL : SPVC_BACKEND_MSL;
  spvc_context_create(&context);
  int failed = spvc_context_parse_spirv(context, words, count, &module) ||
               spvc_context_create_compiler(context, backend, module,
                                            SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler);
  if (!failed) {
    spvc_variable_id workgroup_count;
    spvc_compiler_create_compiler_options(compiler, &options);
    if (is_hlsl) {
      spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 66);
      spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_HLSL_ENABLE_16BIT_TYPES, 1);
      workgroup_count = spvc_compiler_hlsl_remap_num_workgroups_builtin(compiler);
      if (workgroup_count)
        spvc_compiler_set_decoration(compiler, workgroup_count, SpvDecorationBinding, 252);
    } else {
      spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION, 30000);
    }
    spvc_compiler_install_compiler_options(compiler, options);
    failed = spvc_compiler_compile(compiler, &text);
  }
  spvc_context_destroy(context);
  return !failed;
}

static double time_of(const char* path, int is_hlsl) {
  FILE* file = fopen(path, "rb");
  fseek(file, 0, SEEK_END);
  const size_t count = ftell(file) / sizeof(SpvId);
  SpvId* words = malloc(count * sizeof(SpvId));
  rewind(file);
  const int is_read = fread(words, sizeof(SpvId), count, file) == count;
  fclose(file);
  const clock_t start = clock();
  const int is_done = is_read && translate(words, count, is_hlsl);
  const clock_t end = clock();
  free(words);
  return is_done ? 1e3 * (end - start) / CLOCKS_PER_SEC : -1;
}

int main(int count, char** args) {
  for (int round = 0; round < atoi(args[2]); round++) {
    for (int i = 3; i < count; i++) printf("%f ", time_of(args[i], !strcmp(args[1], "hlsl")));
    puts("");
  }
}
