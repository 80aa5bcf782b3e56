#include "render/draw_alpha.h"

#include "gpu/alpha.h"
#include "render/coverage.h"

// Filtering straight colour would mix in that of clear texels, which is usually black.
static bool needs_weighting(const Texture *texture, const Pass *pass) {
  const TextureSpec *spec = &texture->spec;
  return texture->storage.alpha == ALPHA_STRAIGHT && !spec->is_mask &&
         (spec->filter == FILTER_LINEAR || spec->mipmaps) &&
         blend_weighs_by_alpha(pass->blend_mode, &pass->pipeline.blend);
}

// The user's shader may be writing data, so a fragment is dropped only where it would change no colour.
static bool hides_clear_fragments(const Pass *pass) {
  const Blend *blend = &pass->pipeline.blend;
  if (pass->canvases[1] || blend_replaces(pass->blend_mode)) return false;
  if (pass->blend_mode == BLEND_PREMULTIPLIED || blend_needs_premultiplying(pass->blend_mode)) return true;
  return blend->src == FACTOR_SRC_ALPHA &&
         (blend->equation == EQUATION_ADD || blend->equation == EQUATION_REVERSE_SUBTRACT) &&
         (blend->dst == FACTOR_ONE || blend->dst == FACTOR_ONE_MINUS_SRC_ALPHA) &&
         (blend->dst_alpha == FACTOR_ONE || blend->dst_alpha == FACTOR_ONE_MINUS_SRC_ALPHA);
}

void draw_alpha_choose_texture(const Submission *submission, const Shader *shader, DrawInputs *draw) {
  const Pass *pass = draw->pass;
  Texture *texture = submission->texture;
  draw->texture = texture;
  if (texture && !shader->compiled.own_fragment) {
    bool is_stored_form = pass->blend_mode == BLEND_NONE || pass->blend_mode == BLEND_PREMULTIPLIED;
    draw->texture_premultiplied = alpha_holds_premultiplied(texture) ||
                                  (texture->spec.is_canvas && pass->blend_mode == BLEND_PREMULTIPLIED);
    if (needs_weighting(texture, pass) || (texture->storage.alpha == ALPHA_MIXED && !is_stored_form)) {
      const TextureSpec *target = &pass->canvas->spec;
      Texture *copy = alpha_premultiplied(texture, format_layout(target->format).type != CHANNEL_UINT8 ||
                                                       target->srgb != texture->spec.srgb);
      if (submission->copy_before) copy = submission->copy_before;
      draw->texture = copy ? copy : texture;
      draw->texture_weighted = copy && !draw->texture_premultiplied;
    }
  }
  draw->premultiply_output = blend_needs_premultiplying(pass->blend_mode) && !draw->texture_premultiplied;
  draw->cuts_out =
      submission_cuts_out(submission) && (!shader->compiled.own_fragment || hides_clear_fragments(pass));
}

static bool has_vertex_alpha(const Submission *submission, const Program *program) {
  VertexStream stream;
  ARRAY_EACH (attribute, program->attributes)
    if (strcmp(attribute->name, "a_color") == 0)
      return submission->find_stream(submission->geometry, attribute, &stream) && stream.components == 4;
  return false;
}

bool draw_has_opaque_tint(const Submission *submission, const Program *program) {
  return submission->color[3] == 1 &&
         (submission_is_shapes(submission) || !has_vertex_alpha(submission, program));
}

bool batch_colors_are_opaque(const BatchColors *colors, int first, int count) {
  for (int i = first; colors->floats && i < first + count; i++) {
    size_t item = colors->indices ? colors->indices[i] : (size_t)i;
    if (colors->floats[(item * (size_t)colors->stride + (size_t)colors->offset) / sizeof(float) + 3] != 1)
      return false;
  }
  return true;
}

// For the first `colors` of a batch's vertices, indices or instances.
static bool is_opaque(const Submission *submission, const Shader *shader, int colors) {
  return !submission->pass->shader && !submission_adds_code(submission) &&
         (!submission->texture || submission->texture->storage.alpha == ALPHA_OPAQUE) &&
         draw_has_opaque_tint(submission, shader->compiled.program) &&
         batch_colors_are_opaque(&submission->batched, 0, colors);
}

// A shader that copies or blurs premultiplied colour gives premultiplied colour.
static bool samples_premultiplied(const Submission *submission, const Shader *shader) {
  ARRAY_EACH (slot, shader->slots) {
    for (int i = 0; slot->input->type->kind == VALUE_SAMPLER && i < slot->input->length; i++) {
      const Texture *texture = shader_slot_texture(slot, (size_t)i, submission->texture);
      if (texture && !texture->spec.is_mask && alpha_holds_premultiplied(texture)) return true;
    }
  }
  return false;
}

Alpha draw_alpha_written(const Submission *submission, const Shader *shader) {
  BlendMode mode = submission->pass->blend_mode;
  if (mode < BLEND_NONE || mode == BLEND_KEEP_ALPHA ||
      submission->pass->pipeline.kept_channels & CHANNEL_ALPHA)
    return ALPHA_BLENDED;
  if (mode != BLEND_NONE) return ALPHA_PREMULTIPLIED;
  const DrawRange *range = &submission->range;
  if (is_opaque(submission, shader, submission_is_shapes(submission) ? range->count : range->instances))
    return ALPHA_OPAQUE;
  const Texture *texture = submission->texture;
  if (!shader->compiled.own_fragment && texture && texture->storage.alpha == ALPHA_MIXED) return ALPHA_MIXED;
  return samples_premultiplied(submission, shader) ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
}

bool draw_makes_opaque(const Submission *submission, const Shader *shader) {
  BlendMode mode = submission->pass->blend_mode;
  return (mode == BLEND_ALPHA || mode == BLEND_PREMULTIPLIED) && submission_is_shapes(submission) &&
         draw_reaches_every_pixel(submission, shader) && is_opaque(submission, shader, QUAD_INDICES);
}
