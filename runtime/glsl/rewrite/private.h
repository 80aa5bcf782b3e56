// What the parts of the GLSL rewriter share.
#pragma once

#include "glsl/private.h"
#include "glsl/rewrite/listing.h"
#include "glsl/rewrite/rewrite.h"

// Goes before a name that the driver would refuse; dropping it gives the user's name back.
#define GLSL_RENAMED GLSL_OWN

// A function that gives the alpha of a vec4, in a fragment stage whose main() is wrapped.
#define GLSL_ALPHA GLSL_RESERVED_PREFIX "alpha"

// Follows the `=` of an assignment that Luster has added. The user's own comments never reach a listing.
#define GLSL_MARK "/**/"
static inline bool glsl_is_marked(const Token *equals) { return equals->comment != NULL; }

// One stage on its way to the driver.

typedef struct {
  const char *before, *instead, *after; // each may be NULL
} Edit;

typedef struct {
  GlslSource *source;
  GlslStage stage;
  GlslVersion version;
  unsigned guards; // as for glsl_emit
  GlslInjections injections;
  Declarations declarations;
  Edit *edits; // one a token
  Text head, tail;
  const char *colour; // the first output, as a vec4; NULL where that is in doubt
  Text start_of_main, end_of_main;
  struct Writes *writes; // glsl_walk adds to these, unless this is NULL
  unsigned supplies;     // a bit for each varying that is written on the text's behalf
  bool defines_index, defines_divisor, defines_smoothstep; // the guards' helpers
} Rewrite;

// emit.c

// The caller calls glsl_end_rewrite, which leaves the source.
Rewrite glsl_begin_rewrite(GlslSource *source, GlslStage stage, GlslVersion version, unsigned guards);
void glsl_end_rewrite(Rewrite *rewrite);
// Whether code can be put before and after the user's main().
bool glsl_can_wrap_main(const Rewrite *rewrite);

static inline Edit *edit_of(const Rewrite *rewrite, const Token *token) {
  return &rewrite->edits[token - rewrite->source->tokens.items];
}
static inline const char *spelling_of(const Rewrite *rewrite, const Token *token) {
  const char *instead = edit_of(rewrite, token)->instead;
  return instead ? instead : token->word->text;
}
static inline bool targets_es2(const Rewrite *rewrite) { return rewrite->version.number == 100; }

// names.c

const char *glsl_renamed(GlslSource *source, const char *name);
// The word, if the text uses it and gives it no meaning of its own.
Word *glsl_undeclared(const GlslSource *source, const char *name);
void glsl_respell(Word *word, const char *spelling);
void glsl_choose_names(Rewrite *rewrite);
void glsl_apply_names(Rewrite *rewrite);
// The text between an array's brackets, counting dimensions from the outermost; NULL where there is none.
const char *glsl_array_size(Rewrite *rewrite, const Declaration *declaration, int dimension);
// Adds text after the token and whatever follows it already. Frees `text`.
void glsl_append(Rewrite *rewrite, const Token *token, char *text);
// Goes round the tokens, and round whatever has been put round them so far.
void glsl_surround(Rewrite *rewrite, const Token *first, const Token *last, const char *before,
                   const char *after);
// The partner of an opening bracket of any kind, or `last` if it has none by then.
const Token *glsl_closing_bracket(const Token *open, const Token *last);

// overloads.c
void glsl_rename_overloads(Rewrite *rewrite);

// interface.c. `before` is as for glsl_stage_before, or NULL.
void glsl_declare_inputs(Rewrite *rewrite, const Rewrite *before);
enum { GLSL_MAX_DRAW_BUFFERS = 8 }; // the least that OpenGL 3.3 guarantees
// One more than the highest index that the array is given.
int glsl_elements_used(const GlslSource *source, const Word *array);
// The type of a variable that a stage may use without declaring it, or NULL.
const char *glsl_built_in_type(const char *name);

// outputs.c
void glsl_declare_outputs(Rewrite *rewrite);
void glsl_widen_outputs(Rewrite *rewrite);

// sprites.c. The first goes before either stage's other rewrites, and the second after the outputs'.
void glsl_keep_sprites_in_parts(Rewrite *vertex, Rewrite *fragment);
void glsl_cut_out_sprites(Rewrite *rewrite);

// inject.c. The first goes before either stage's other rewrites, and the last after the outputs'.
void glsl_find_supplies(Rewrite *vertex, const Rewrite *fragment);
// Whether the vertex stage writes this input of the fragment stage for it, where its own text does not.
bool glsl_is_supplied(const char *varying);
bool glsl_is_computed(const Rewrite *rewrite, const char *attribute);
void glsl_inject(Rewrite *rewrite);

// walk.c
void glsl_walk(Rewrite *rewrite);

// zero.c
void glsl_zero_variables(Rewrite *rewrite);
void glsl_supply_returns(Rewrite *rewrite);

// listing.c

// The listing as a source of its own, whose tokens have the user's places. Adds the count of the preamble's
// tokens to `preamble_tokens`, unless that is NULL. Without `sees_library`, text that no user can open has no
// place. The caller calls glsl_free.
GlslSource *glsl_listing_read(const GlslListing *listing, bool sees_library, size_t *preamble_tokens);
