#include "glsl/rewrite/instrument.h"

#include <stdio.h>

void instrument_begin(Instrument *instrument, const GlslListing *listing, bool sees_library) {
  *instrument = (Instrument){0};
  GlslSource *source = glsl_listing_read(listing, sees_library, &instrument->preamble_tokens);
  Rewrite *rewrite = &instrument->rewrite;
  *rewrite = glsl_begin_rewrite(source, GLSL_FRAGMENT, source->version, 0);
  rewrite->writes = &instrument->writes;
  text_add(&rewrite->head, "\n");
  text_add(&rewrite->tail, "\n");
  text_add(&instrument->start, "");
  glsl_walk(rewrite);
  ARRAY_EACH (token, source->tokens)
    if (token_is(token, "main")) edit_of(rewrite, token)->instead = OURS "traced";
}

char *instrument_end(Instrument *instrument) {
  Rewrite *rewrite = &instrument->rewrite;
  Text text = {0};
  ARRAY_EACH (token, rewrite->source->tokens) {
    const Edit *edit = edit_of(rewrite, token);
    if (token == rewrite->source->tokens.items + instrument->preamble_tokens)
      text_add(&text, rewrite->head.chars);
    const char *space = !text.length ? "" : token->starts_line ? "\n" : token->spaced ? " " : "";
    text_addf(&text, "%s%s%s%s", space, edit->before ? edit->before : "", spelling_of(rewrite, token),
              edit->after ? edit->after : "");
  }
  text_add(&text, rewrite->tail.chars);
  glsl_end_rewrite(rewrite);
  glsl_free(rewrite->source);
  ARRAY_FREE(instrument->writes);
  free(instrument->start.chars);
  return text.chars;
}

// Each character of `marks` stands for the string at its position in `meanings`.
static void fill_in(Text *text, const char *line, const char *marks, const char *const *meanings) {
  for (; *line; line++) {
    const char *mark = strchr(marks, *line);
    mark ? text_add(text, meanings[mark - marks]) : text_append(text, line, 1);
  }
}

void glsl_for_each_vector(Text *text, const char *scalars, const char *line) {
  static const char KINDS[] = "fiub", *const SCALARS[] = {"float", "int", "uint", "bool"};
  static const char *const PREFIXES[] = {"", "i", "u", "b"}, *const PADDING[] = {"", ", 0, 0", ", 0", ""};
  for (; *scalars; scalars++) {
    size_t kind = (size_t)(strchr(KINDS, *scalars) - KINDS);
    for (int rows = 1; rows <= 4; rows++) {
      char vector[8], whole[32];
      snprintf(vector, sizeof vector, "%svec%d", PREFIXES[kind], rows);
      snprintf(whole, sizeof whole, "%svec4(v%s)", PREFIXES[kind], PADDING[rows - 1]);
      fill_in(text, line, "TV", (const char *[]){rows == 1 ? SCALARS[kind] : vector, whole});
    }
  }
}

void glsl_for_each_matrix(Text *text, const char *line, const char *each) {
  for (char type[] = "mat2x2"; type[3] <= '4'; type[3]++) {
    Text columns = {0};
    for (char column[] = "0"; *column < type[3]; ++*column)
      fill_in(&columns, each, "C", (const char *[]){column});
    for (type[5] = '2'; type[5] <= '4'; type[5]++)
      fill_in(text, line, "T@", (const char *[]){type, columns.chars});
    free(columns.chars);
  }
}
