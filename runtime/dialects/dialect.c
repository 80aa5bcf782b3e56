#include "dialects/dialect.h"

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/image/image.h"
#include "os/filesystem.h"

static const Dialect *const DIALECTS[] = {&ISF_DIALECT,     &TRANSITION_DIALECT, &SHADERTOY_DIALECT,
                                          &SANDBOX_DIALECT, &GLSLVIEWER_DIALECT, &LUSTER_DIALECT};

const char *const *dialect_names(void) {
  static const char *names[COUNT_OF(DIALECTS) + 1];
  for (size_t i = 0; i < COUNT_OF(DIALECTS); i++) names[i] = DIALECTS[i]->name;
  return names;
}

// Nothing is downloaded, and an editor's workspace is unknown: failing the path, its last part is tried.
static char *find_image(const char *name, const GlslUniform *sampler, Watch *watch) {
  const char *names[] = {name, path_name(name)};
  char *folder = path_folder(sampler->file), *path = NULL;
  for (size_t i = strstr(name, "://") != NULL; !path && i < COUNT_OF(names); i++) {
    path = path_join(folder, names[i]);
    if (path_is_file(path)) continue;
    if (watch) watch_missing(watch, path, IMAGE_MAX_FILE_BYTES);
    free(path);
    path = NULL;
  }
  free(folder);
  if (!path)
    log_warning(sampler->file, sampler->line, "'%s', the image for %s, is missing", name, sampler->name);
  return path;
}

// glslCanvas has `uniform sampler2D u_texture; // wood.png?repeat=true`.
static void read_image_comment(EffectInput *input, const GlslUniform *sampler, Watch *watch) {
  if (!string_starts_with(sampler->comment, "//")) return;
  const char *start = sampler->comment + 2 + strspn(sampler->comment + 2, " \t");
  size_t length = strcspn(start, "? \t\r\n");
  char *name = string_slice(start, length);
  if (image_is_image_path(name)) input->path = find_image(name, sampler, watch);
  free(name);
  bool repeats = strstr(start + length, "repeat=true"),
       is_sharp = strstr(start + length, "filtering=nearest");
  if (!input->path || !(repeats || is_sharp)) return;
  input->filter = is_sharp ? SAMPLE_NEAREST : SAMPLE_LINEAR;
  if (repeats) input->wrap = WRAP_REPEAT;
}

static void read_image_comments(EffectPass *pass, Watch *watch) {
  size_t count = 0;
  const GlslUniform *uniforms = pass->inputs.count ? glsl_uniforms(pass->fragment, &count) : NULL;
  for (size_t i = 0; i < count; i++) {
    if (!*uniforms[i].comment) continue;
    ARRAY_EACH (input, pass->inputs)
      if (input->takes_picture && !input->path && strcmp(input->sampler, uniforms[i].name) == 0)
        read_image_comment(input, uniforms + i, watch);
  }
}

bool dialect_describe(const char *name, const DialectRequest *request, EffectSpec *spec, Error *error) {
  size_t chosen = 0;
  while (chosen + 1 < COUNT_OF(DIALECTS) &&
         (name ? strcmp(DIALECTS[chosen]->name, name) != 0 : !DIALECTS[chosen]->detect(request)))
    chosen++;
  if (!DIALECTS[chosen]->describe(request, spec, error)) return false;
  ARRAY_EACH (pass, spec->passes) {
    if (!glsl_mentions(pass->fragment, "main"))
      return dialect_reject_entry(request->text, request->path, request->first_line, error);
    read_image_comments(pass, request->watch);
  }
  if (spec->passes.count <= EFFECT_MAX_PASSES) return true;
  return error_at(error, request->path, 0, "%zu passes are past the limit of %d", spec->passes.count,
                  EFFECT_MAX_PASSES);
}
