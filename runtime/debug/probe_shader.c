#include "debug/probe_shader.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

uint64_t probe_shader_key(const Compiled *compiled) {
  uint64_t key = 0;
  for (int i = 0; i < GLSL_STAGES; i++)
    if (compiled->listings[i]) key = hash_bytes(key, &compiled->listings[i]->hash, sizeof key);
  return key | 1;
}

// Each text is listed after those that it includes.
static const GlslText *find_main(const GlslListing *listing) {
  GlslPlace output = glsl_listing_output(listing);
  ARRAY_EACH (text, listing->texts)
    if (text->file == output.file) return text;
  return listing->texts.count ? &ARRAY_LAST(listing->texts) : NULL;
}

// One file may hold several shaders, as a sketch's strings or as the parts of saved JSON.
static char *name_of(const GlslText *text) {
  const char *file = path_name(text->file), *part = strstr(file, GLSL_FILE_PART);
  if (part) return string_format("%.*s:%s", (int)(part - file), file, part + 1);
  bool is_string = path_has_extension(file, "lua") && text->first_line < GLSL_UNPLACED_LINES;
  return is_string ? string_format("%s:%d", file, text->first_line) : string_copy(file);
}

ProbeShader *probe_shader_new(const Compiled *compiled, bool has_storage) {
  GlslListing *listing = glsl_listing_share(compiled->listings[GLSL_FRAGMENT]);
  ProbeShader shader = {{listing, .main = find_main(listing), .refusal = glsl_refuse_probe(listing)},
                        probe_shader_key(compiled),
                        .shares = 1};
  shader.source.name = shader.source.main ? name_of(shader.source.main) : string_copy("built-in shader");
  for (int i = 0; has_storage && i < GLSL_STAGES; i++)
    shader.writes_storage |= compiled->listings[i] && glsl_writes_storage(compiled->listings[i]);
  if (shader.writes_storage)
    shader.source.refusal = "it writes to an image or a storage block, so it cannot run twice";
  if (shader.source.main && listing->colour) shader.replayer = glsl_replay(listing);
  shader.source.watches = shader.replayer.watches;
  return memory_copy(&shader, sizeof shader);
}

void probe_shader_let_go(ProbeShader *shader) {
  if (--shader->shares > 0) return;
  for (int i = 0; i < PROBE_PROGRAMS; i++) compiled_free(&shader->programs[i].compiled);
  free(shader->replayer.vertex);
  free(shader->replayer.fragment);
  ARRAY_FREE(shader->replayer.watches);
  free(shader->source.name);
  glsl_listing_free(shader->source.listing);
  free(shader);
}

static Compiled compile(const ProbeShader *shader, ProbeProgram which, const Compiled *original) {
  char *replay[PROGRAM_STAGES] = {shader->replayer.vertex, shader->replayer.fragment};
  if (which == PROBE_REPLAY)
    return (Compiled){.program = program_new_variant(original->program, replay, false)};
  return compiled_variant(original,
                          (which == PROBE_VIEW ? glsl_view : glsl_capture_inputs)(shader->source.listing));
}

const Compiled *probe_shader_use(ProbeShader *shader, ProbeProgram which, const IssuedDraw *draw) {
  Compiled *compiled = &shader->programs[which].compiled;
  if (!shader->programs[which].was_compiled) *compiled = compile(shader, which, &draw->shader->compiled);
  shader->programs[which].was_compiled = true;
  if (!compiled->program) return NULL;
  submit_use_variant(draw, compiled->program);
  return compiled;
}

void probe_shader_set(const Compiled *compiled, const char *name, const double *numbers, int length) {
  ARRAY_EACH (uniform, compiled->program->uniforms)
    if (strcmp(uniform->name, name) == 0) program_set(uniform, numbers, length);
}
