#include "glsl/rewrite/trace.h"

#include "glsl/rewrite/instrument.h"

static void write_helpers(Text *text) {
  text_add(text, "#if __VERSION__ == 100\n"
                 "bool " OURS "is_nan(vec4 v) { return any(notEqual(v, v)); }\n"
                 "#else\n"
                 "bool " OURS "is_nan(vec4 v) { return any(isnan(v)); }\n"
                 "#endif\n"
                 "bool " OURS "is_black(vec4 v) { return !any(greaterThan(vec3(v), vec3(0.0))); }\n"
                 "uniform ivec4 " GLSL_HEALED_UNIFORM "[2];\n"
                 "float " OURS "first = 0.0, " OURS "steps = 0.0;\n"
                 "bool " OURS "heals(vec4 v, int number) {\n"
                 "  bool bad = " OURS "is_nan(v);\n"
                 "  bool healed = any(equal(" GLSL_HEALED_UNIFORM "[0], ivec4(number))) ||\n"
                 "                any(equal(" GLSL_HEALED_UNIFORM "[1], ivec4(number)));\n"
                 "  " OURS "first = bad && !healed && " OURS "first == 0.0 ? float(number) : " OURS "first;\n"
                 "  " OURS "steps += 1.0;\n"
                 "  return bad && healed;\n"
                 "}\n");
  glsl_for_each_vector(text, "f",
                       "T " OURS "watch(T v, int n) { return " OURS "heals(V, n) ? T(0.5) : v; }\n");
}

GlslTrace glsl_trace(const GlslListing *listing) {
  Instrument instrument;
  instrument_begin(&instrument, listing, false);
  write_helpers(&instrument.rewrite.head);
  glsl_place_watches(&instrument, WATCH_TO_HEAL);
  const char *colour = listing->colour;
  text_addf(&instrument.rewrite.tail,
            "void main() { " OURS "traced(); %s = vec4(" OURS "first, " OURS "is_nan(%s), " OURS
            "is_black(%s), " OURS "steps); }\n",
            colour, colour, colour);
  char *text = instrument_end(&instrument);
  return (GlslTrace){text, instrument.watches};
}
