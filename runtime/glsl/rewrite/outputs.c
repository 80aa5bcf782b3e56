// Gives a fragment stage its outputs: it declares those of old GLSL, and makes each a whole colour.
#include "glsl/rewrite/private.h"

enum { MAX_OUTPUTS = 128 }; // more than drivers allow

static bool is_output(const Declaration *declaration) {
  return declaration->kind == DECLARES_VARIABLE && declaration->storage == STORAGE_OUT &&
         !declaration->name->depth && !token_is(declaration->name, "gl_FragDepth");
}

static void declare_old_outputs(Rewrite *rewrite) {
  Word *colour = glsl_undeclared(rewrite->source, "gl_FragColor");
  Word *data = glsl_undeclared(rewrite->source, "gl_FragData");
  if (!colour && !data) return;
  const char *name = data ? data->text : colour->text;
  int count = data ? glsl_elements_used(rewrite->source, data) : 0;
  if (!targets_es2(rewrite)) {
    name = glsl_renamed(rewrite->source, name);
    text_addf(&rewrite->head, "layout(location = 0) out vec4 %s", name);
    if (data) text_addf(&rewrite->head, "[%d]", count);
    text_add(&rewrite->head, ";\n");
  }
  rewrite->colour = data ? glsl_own(rewrite->source, string_format("%s[0]", name)) : name;
  glsl_respell(data, name);
  glsl_respell(colour, rewrite->colour);
  text_addf(&rewrite->start_of_main, " %s = vec4(0);", rewrite->colour);
  for (int i = 1; i < count && !targets_es2(rewrite); i++)
    text_addf(&rewrite->start_of_main, " %s[%d] = vec4(0);", name, i);
}

// The output at location 0; failing that, the first with no location.
static const Declaration *first_output(const Rewrite *rewrite, int *count) {
  const Declaration *first = NULL;
  bool in_doubt = false;
  ARRAY_EACH (output, rewrite->declarations) {
    if (!is_output(output)) continue;
    ++*count;
    if (output->location > 0) continue;
    in_doubt |=
        output->name->branch || output->location == LOCATION_UNKNOWN || output->name->word->macro.changes;
    if (!first || (output->location == 0 && first->location != 0)) first = output;
  }
  return in_doubt ? NULL : first;
}

// What pads an output of fewer than four floats to an opaque colour; NULL for any other, and where in doubt.
static const char *padding_for(const Rewrite *rewrite, const Declaration *output) {
  if (!glsl_can_wrap_main(rewrite) || !output->end || output->end->branch != output->first->branch ||
      output->name->word->macro.changes || output->dimensions > 1)
    return NULL;
  for (const Token *token = output->first; token < output->type; token++)
    if (token_is(token, "component")) return NULL; // several such outputs make up one colour
  if (token_is(output->type, "float")) return "0.0, 0.0, 1.0";
  return token_is(output->type, "vec2") ? "0.0, 1.0" : token_is(output->type, "vec3") ? "1.0" : NULL;
}

// OpenGL leaves the channels that an output lacks undefined. So the user's output becomes a plain variable,
// and a vec4 that takes over its qualifiers is filled from it after main().
static void widen(Rewrite *rewrite, const Declaration *output, const char *padding) {
  const char *name = spelling_of(rewrite, output->name), *wide = glsl_renamed(rewrite->source, name);
  const char *size = output->dimensions ? glsl_array_size(rewrite, output, 0) : NULL;
  const char *type = output->type->word->text;
  edit_of(rewrite, output->type)->instead = "vec4";
  edit_of(rewrite, output->name)->instead = wide;
  Text copy = {0};
  if (size)
    text_addf(&copy, " %s %s[%s];", type, name, size);
  else
    text_addf(&copy, " %s %s =" GLSL_MARK " %s(0);", type, name, type);
  text_addf(&copy, " void " GLSL_RESERVED_PREFIX "widen_%s() {", name);
  // GLSL ES indexes outputs by constants only, and those past the array's end must not be written.
  for (int i = 0; size && i < GLSL_MAX_DRAW_BUFFERS; i++)
    text_addf(&copy, " %s[%d %% int(%s)] = vec4(%s[%d %% int(%s)], %s);", wide, i, size, name, i, size,
              padding);
  if (!size) text_addf(&copy, " %s = vec4(%s, %s);", wide, name, padding);
  text_add(&copy, " }");
  bool in_doubt = output->name->branch;
  if (in_doubt) text_addf(&copy, "\n#define " GLSL_RESERVED_PREFIX "has_%s\n", name);
  if (in_doubt) text_addf(&rewrite->end_of_main, "\n#ifdef " GLSL_RESERVED_PREFIX "has_%s\n", name);
  text_addf(&rewrite->end_of_main, " " GLSL_RESERVED_PREFIX "widen_%s();%s", name,
            in_doubt ? "\n#endif\n" : "");
  glsl_append(rewrite, output->end, copy.chars);
}

void glsl_widen_outputs(Rewrite *rewrite) {
  if (rewrite->stage != GLSL_FRAGMENT) return;
  int count = 0;
  ARRAY_EACH (output, rewrite->declarations) {
    const char *padding = is_output(output) && ++count <= MAX_OUTPUTS ? padding_for(rewrite, output) : NULL;
    if (padding) widen(rewrite, output, padding);
  }
}

void glsl_declare_outputs(Rewrite *rewrite) {
  if (rewrite->stage != GLSL_FRAGMENT) return;
  int count = 0;
  const Declaration *output = first_output(rewrite, &count);
  if (!output) {
    declare_old_outputs(rewrite);
    return;
  }
  // Among several outputs with no location the driver may put any first.
  bool alone_in_statement = output->name == output->type + 1 && output->end == output->last + 1;
  if (count > 1 && output->location == LOCATION_NONE && alone_in_statement && token_is(output->first, "out"))
    edit_of(rewrite, output->first)->before = "layout(location = 0) ";
  bool is_widened = padding_for(rewrite, output);
  if (!is_widened && strcmp(glsl_resolve(rewrite->source, output->type->word)->text, "vec4") != 0) return;
  const Word *name = output->name->word;
  rewrite->colour =
      glsl_own(rewrite->source, string_format("%s%s%s", is_widened ? GLSL_RENAMED : "",
                                              name->use.as_name ? name->use.as_name : name->text,
                                              output->dimensions ? "[0]" : ""));
}
