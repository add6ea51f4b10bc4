// Runs the commands of mesa.ts on Mesa's software renderer, with no window. It answers each program
// with one line.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

using std::cin, std::cout, std::string, std::vector;

static GLuint program;
static string problem;
static size_t stored_words;

template <class T> static T next() {
  T value;
  cin >> value;
  return value;
}

/** A count, and then so many numbers. */
template <class T> static vector<T> numbers() {
  vector<T> all(next<size_t>());
  for (T& each : all) cin >> each;
  return all;
}

static GLuint fill_buffer(GLenum target, const void* data, size_t bytes) {
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, bytes, data, GL_STATIC_DRAW);
  return buffer;
}

static GLuint make_texture(GLenum format, const vector<float>& texel) {
  GLuint texture;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, 1, 1, 0, GL_RGBA, GL_FLOAT, texel.data());
  return texture;
}

/** It draws to one pixel of floats, and attribute 0 is a triangle that covers it. */
static void start(bool is_es) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
    std::cerr << "Mesa gives no context\n";
    exit(1);
  }
  GLuint framebuffer, vertices;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  GLuint target = make_texture(GL_RGBA32F, {0, 0, 0, 0});
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
  glBindTexture(GL_TEXTURE_2D, 0);
  glViewport(0, 0, 1, 1);
  const float corners[] = {-1, -1, 3, -1, -1, 3};
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  fill_buffer(GL_ARRAY_BUFFER, corners, sizeof corners);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
}

static void check(GLuint object, GLenum status, decltype(glGetShaderiv) get, decltype(glGetShaderInfoLog) get_log) {
  GLint is_good;
  char log[1000] = "";
  get(object, status, &is_good);
  get_log(object, sizeof log, nullptr, log);
  if (!is_good && problem.empty()) problem = string("error ") + log;
}

static void add_shader() {
  GLuint shader = glCreateShader(next<GLenum>());
  string source(next<size_t>(), ' ');
  cin.ignore().read(source.data(), source.size());
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  check(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program, shader);
}

static void set_uniform() {
  GLint location = glGetUniformLocation(program, next<string>().c_str());
  string setter = next<string>();
  vector<float> values = numbers<float>();
  if (setter == "1i") glUniform1i(location, values[0]);
  if (setter == "1f") glUniform1fv(location, values.size(), values.data());
  if (setter == "4f") glUniform4fv(location, values.size() / 4, values.data());
  if (setter == "Matrix2f") glUniformMatrix2fv(location, 1, GL_FALSE, values.data());
}

static void bind_buffer() {
  GLenum target = next<GLenum>();
  GLuint index = next<GLuint>();
  vector<int> words = numbers<int>();
  glBindBufferBase(target, index, fill_buffer(target, words.data(), 4 * words.size()));
  stored_words = words.size();
}

/** Gives the words of the buffer that was bound last. */
static string dispatch() {
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  auto words = (const int*)glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, 4 * stored_words, GL_MAP_READ_BIT);
  string text;
  for (size_t i = 0; i < stored_words; i++) text += std::to_string(words[i]) + " ";
  glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
  return text;
}

static string draw(GLenum mode, GLuint first_instance) {
  using Draw = void (*)(GLenum, GLint, GLsizei, GLsizei, GLuint);
  glClear(GL_COLOR_BUFFER_BIT);
  if (first_instance == 0) glDrawArrays(mode, 0, 3);
  else Draw(eglGetProcAddress("glDrawArraysInstancedBaseInstance"))(mode, 0, 3, 1, first_instance);
  float pixel[4];
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
  string text;
  for (float each : pixel) text += std::to_string(each) + " ";
  return text;
}

int main(int, char** args) {
  start(args[1] == string("es"));
  string result;
  for (string command; cin >> command;) {
    if (command == "program") {
      program = glCreateProgram();
      problem = result = "";
    } else if (command == "shader") {
      add_shader();
    } else if (command == "link") {
      glLinkProgram(program);
      check(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
      if (problem.empty()) glUseProgram(program);
    } else if (command == "uniform") {
      set_uniform();
    } else if (command == "buffer") {
      bind_buffer();
    } else if (command == "block") {
      GLuint index = glGetUniformBlockIndex(program, next<string>().c_str());
      glUniformBlockBinding(program, index, next<GLuint>());
    } else if (command == "texture") {
      glActiveTexture(GL_TEXTURE0 + next<GLuint>());
      make_texture(GL_RGBA16F, numbers<float>());
    } else if (command == "dispatch") {
      if (problem.empty()) result = dispatch();
    } else if (command == "draw") {
      GLenum mode = next<GLenum>();
      result = draw(mode, next<GLuint>());
    } else if (command == "end") {
      GLenum error = glGetError();
      if (error && problem.empty()) problem = "error " + std::to_string(error);
      std::replace(problem.begin(), problem.end(), '\n', ' ');
      cout << (problem.empty() ? result : problem) << "\n";
    }
  }
}
