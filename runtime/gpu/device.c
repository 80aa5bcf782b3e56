#include "gpu/device.h"

#include "gpu/command.h"

#include <glad/gl.h>
#include <stdint.h>
#include <string.h>

// This stays off the root, since objects give their memory back after the root has been reset.
static struct {
  GpuLimits limits;
  size_t memory_used, memory_cap;
  unsigned refusals;
  void (*reclaim)(size_t bytes);
} gpu = {.memory_cap = SIZE_MAX};

static int integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

static int lesser(int a, int b) { return a < b ? a : b; }

static bool has_extension(const char *name) {
  for (int i = integer(GL_NUM_EXTENSIONS); i-- > 0;)
    if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0) return true;
  return false;
}

static void read_limits(const GpuDriver *driver, bool is_webgl, bool is_browser) {
  enum { ALIASED_POINT_SIZE_RANGE = 0x846D };
  GLfloat line_widths[2] = {1, 1}, point_sizes[2] = {1, 1};
  glGetFloatv(is_browser ? ALIASED_POINT_SIZE_RANGE : GL_POINT_SIZE_RANGE, point_sizes);
  if (!is_webgl) glGetFloatv(GL_ALIASED_LINE_WIDTH_RANGE, line_widths);
  gpu.limits = (GpuLimits){
      .renderer = driver->renderer,
      .version = is_webgl ? 330 : driver->version,
      .glsl_version = is_webgl ? 330 : driver->version,
      .is_webgl = is_webgl,
      .is_browser = is_browser,
      .has_rgba16 = !is_browser || has_extension("GL_EXT_texture_norm16"),
      .filters_floats = !is_browser || has_extension("GL_OES_texture_float_linear"),
      .max_texture_size = lesser(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE)),
      .max_volume_size = integer(GL_MAX_3D_TEXTURE_SIZE),
      .max_layers = integer(GL_MAX_ARRAY_TEXTURE_LAYERS),
      .max_samples = integer(GL_MAX_SAMPLES),
      .texture_units = integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
      .max_line_width = line_widths[1],
      .max_point_size = point_sizes[1] < 255 ? point_sizes[1] : 255, // so that drivers agree
  };
  for (GLuint i = 0; gpu_supports(FEATURE_COMPUTE) && i < 3; i++)
    glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, i, &gpu.limits.max_work_groups[i]);
}

bool gpu_identify(GpuFunction (*loader)(const char *name), GpuDriver *driver, Error *error) {
  int version = gladLoadGL(loader);
  *driver = (GpuDriver){.renderer = version ? (const char *)glGetString(GL_RENDERER) : NULL,
                        .version = GLAD_VERSION_MAJOR(version) * 100 + GLAD_VERSION_MINOR(version) * 10};
  return version || error_set(error, "the driver offers no OpenGL functions");
}

bool gpu_open(GpuFunction (*loader)(const char *name), bool as_webgl, Error *error) {
  GpuDriver driver;
  if (!gpu_identify(loader, &driver, error)) return false;
  if (!GLAD_GL_VERSION_3_3)
    return error_set(error, "found OpenGL %s on %s; Luster needs 3.3, so update the driver",
                     glGetString(GL_VERSION), driver.renderer);
  bool is_browser = strstr((const char *)glGetString(GL_VERSION), "WebGL") != NULL;
  if (as_webgl && !is_browser && !has_extension("GL_ARB_ES3_compatibility"))
    return error_set(error, "%s cannot compile the shaders of WebGL 2, which needs OpenGL 4.3",
                     driver.renderer);
  read_limits(&driver, as_webgl || is_browser, is_browser);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glDisable(GL_DITHER);
  // In a browser these two are always on.
  if (!is_browser) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  if (!is_browser && as_webgl) glEnable(GL_PROGRAM_POINT_SIZE);
  commands_open();
  return true;
}

const GpuLimits *gpu_limits(void) { return &gpu.limits; }

const char *const FEATURE_NAMES[] = {"compute",       "geometry",        "tessellation", "logic",
                                     "clip_distance", "mixed_constants", "rgba16",       NULL};

static const struct {
  const char *noun;
  int version;
} FEATURES[] = {
    {"compute shaders", 430},      {"geometry shaders", 330},
    {"tessellation shaders", 400}, {"logic operations", 330},
    {"clip distances", 330},       {"blending by a constant's colour and its alpha at once", 330}};

bool gpu_supports(Feature feature) {
  if (feature == FEATURE_RGBA16) return gpu.limits.has_rgba16;
  return !gpu.limits.is_webgl &&
         (feature > FEATURE_RGBA16 || gpu.limits.version >= FEATURES[feature].version);
}

bool gpu_require(Feature feature, Error *error) {
  if (gpu_supports(feature)) return true;
  int needed = FEATURES[feature].version, offered = gpu.limits.version;
  if (gpu.limits.is_webgl)
    error_set(error, "WebGL 2 has no %s", FEATURES[feature].noun);
  else
    error_set(error, "%s need OpenGL %d.%d, and %s offers %d.%d", FEATURES[feature].noun, needed / 100,
              needed / 10 % 10, gpu.limits.renderer, offered / 100, offered / 10 % 10);
  return error_set(error, "%s; gfx.supports(\"%s\") tells which", error->message, FEATURE_NAMES[feature]);
}

bool gpu_blames_webgl(const char *message) { return strstr(message, "WebGL 2") != NULL; }

void gpu_finish(void) { glFinish(); }

bool gpu_check(Error *error) {
  GLenum code = glGetError();
  if (code == GL_NO_ERROR) return true;
  if (code == GL_OUT_OF_MEMORY) return error_set(error, "the GPU is out of memory");
  return error_set(error, "the driver refused a call (OpenGL error 0x%04X)", code);
}

void gpu_set_memory_cap(size_t bytes) { gpu.memory_cap = bytes; }

size_t gpu_memory_cap(void) { return gpu.memory_cap; }

size_t gpu_memory_used(void) { return gpu.memory_used; }

void gpu_set_memory_reclaimer(void (*reclaim)(size_t bytes)) { gpu.reclaim = reclaim; }

bool gpu_memory_admit(size_t bytes, Error *error) {
  if (gpu.reclaim && bytes <= gpu.memory_cap && gpu.memory_used > gpu.memory_cap - bytes) gpu.reclaim(bytes);
  if (bytes <= gpu.memory_cap && gpu.memory_used <= gpu.memory_cap - bytes) return true;
  gpu.refusals++;
  return error_set(error,
                   "out of GPU memory: this needs %zu MiB, and %zu of the %zu MiB cap are in use "
                   "(--max-gpu-memory raises it)",
                   (bytes >> 20) + 1, gpu.memory_used >> 20, gpu.memory_cap >> 20);
}

unsigned gpu_memory_refusals(void) { return gpu.refusals; }

void gpu_memory_charge(size_t *account, size_t bytes) {
  gpu.memory_used += bytes - *account;
  *account = bytes;
}
