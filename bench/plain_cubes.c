// luster/cubes.lua as a plain OpenGL loop, with one draw for each cube.
// Usage: plain_cubes FRAMES
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <cglm/cglm.h>
#include <stdlib.h>

enum { CUBES = 10000, WIDTH = 1280, HEIGHT = 720 };

static const char *const VERTEX =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;\n"
    "uniform mat4 view_projection, model; out vec3 turned;\n"
    "void main() { turned = mat3(model) * normal;\n"
    "  gl_Position = view_projection * model * vec4(position, 1); }";
static const char *const FRAGMENT =
    "#version 330 core\n"
    "in vec3 turned; uniform vec4 color; out vec4 result;\n"
    "void main() { float lit = max(dot(normalize(turned), vec3(-0.37, 0.56, 0.74)), 0);\n"
    "  result = vec4(color.rgb * (0.3 + 0.7 * lit), color.a); }";

static GLuint use_new_program(void) {
  GLuint program = glCreateProgram();
  for (int i = 0; i < 2; i++) {
    GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 1, i ? &FRAGMENT : &VERTEX, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

static void upload(GLenum kind, const void *bytes, size_t size) {
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(kind, buffer);
  glBufferData(kind, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
}

static void bind_new_cube(void) {
  float vectors[2][24][3] = {0}; // positions, then normals
  GLushort indices[36];
  for (int i = 0; i < 24; i++) {
    int axis = i / 8;
    vectors[1][i][axis] = i & 4 ? 1 : -1;
    for (int k = 0; k < 3; k++) vectors[0][i][(axis + 1 + k) % 3] = i >> k & 1 ? 2.5F : -2.5F;
  }
  for (int i = 0; i < 36; i++) indices[i] = (GLushort)(i / 6 * 4 + (int[]){0, 1, 3, 0, 3, 2}[i % 6]);
  GLuint vertex_array;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  upload(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
  for (GLuint i = 0; i < 2; i++) {
    upload(GL_ARRAY_BUFFER, vectors[i], sizeof vectors[i]);
    glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(i);
  }
}

static void draw_frames(GLFWwindow *window, GLuint program, long frames) {
  static vec3 points[CUBES];
  for (int i = 0; i < CUBES; i++)
    glm_vec3_copy((vec3){(float)fmod((i + 1) * 0.7548776662, 1) * WIDTH - 640,
                         (float)fmod((i + 1) * 0.5698402910, 1) * HEIGHT - 360,
                         (float)fmod((i + 1) * 0.6180339887, 1)},
                  points[i]);
  mat4 camera, model;
  glm_perspective(glm_rad(60), (float)WIDTH / HEIGHT, 0.1F, 1000, camera);
  glm_translate_z(camera, -650);
  glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_FALSE, *camera);
  GLint model_at = glGetUniformLocation(program, "model"), color_at = glGetUniformLocation(program, "color");
  glEnable(GL_DEPTH_TEST);
  for (long frame = 0; frame < frames; frame++) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < CUBES; i++) {
      glm_translate_make(model, (vec3){points[i][0], points[i][1], 0});
      glm_rotate(model, (float)frame / 60 + (float)(i + 1), (vec3){1, 1, 0});
      glUniformMatrix4fv(model_at, 1, GL_FALSE, *model);
      glUniform4f(color_at, points[i][2], 0.5F, 1, 1);
      glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_SHORT, NULL);
    }
    glfwSwapBuffers(window);
    glfwPollEvents();
  }
}

int main(int argc, char **argv) {
  if (argc != 2 || !glfwInit()) return 2;
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "Cubes", NULL, NULL);
  if (!window) return 1;
  glfwMakeContextCurrent(window);
  glfwSwapInterval(0);
  gladLoadGL(glfwGetProcAddress);
  bind_new_cube();
  draw_frames(window, use_new_program(), strtol(argv[1], NULL, 10));
  GLenum error = glGetError();
  glfwTerminate();
  return error != GL_NO_ERROR;
}
