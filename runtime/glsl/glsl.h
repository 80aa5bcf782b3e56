// Reads GLSL as people write it, with its includes and conditions, and answers questions about it.
#pragma once

#include "os/watch.h"

typedef enum {
  GLSL_VERTEX,
  GLSL_FRAGMENT,
  GLSL_COMPUTE,
  // These come between the first two, in this order.
  GLSL_TESS_CONTROL,
  GLSL_TESS_EVALUATION,
  GLSL_GEOMETRY,
  GLSL_STAGES,
} GlslStage;

// The first version of OpenGL that Luster runs on and that has the stage, such as 430.
static inline int glsl_stage_version(GlslStage stage) {
  return stage == GLSL_COMPUTE                                         ? 430
         : stage == GLSL_TESS_CONTROL || stage == GLSL_TESS_EVALUATION ? 400
                                                                       : 330;
}

// Names that start with this belong to Luster.
#define GLSL_RESERVED_PREFIX "luster_"
// A bool uniform that every fragment shader with a first output of floats gets: multiply its colour by its
// alpha.
#define GLSL_PREMULTIPLY_UNIFORM "luster_premultiply"
// An int uniform of those that also sample u_texture: discard clear fragments of straight colour (1), or of
// premultiplied colour (2).
#define GLSL_CUT_OUT_UNIFORM "luster_cuts_out"

// A vec4 attribute: the least u and v, and the greatest, that a sprite may sample.
#define GLSL_PART_ATTRIBUTE "luster_part"

// A part of a file that has lines of its own, such as a pass inside JSON, is given to glsl_add_text as the
// file "PATH" GLSL_FILE_PART "Buffer A". Errors then name PATH, the line within the part, and the part.
#define GLSL_FILE_PART "\x1F"

#define GLSL_LOVE_ADVICE "looks like LÖVE's: the manual's docs/porting.md shows how to port it"

// Input past these is refused. Each counts one stage's text with all that it includes.
enum { GLSL_MAX_BYTES = 4 << 20, GLSL_MAX_INCLUDE_DEPTH = 32, GLSL_MAX_INCLUDES = 10000 };

// From the command line. Both lists end with NULL, and either may be NULL.
typedef struct {
  const char *const *include_folders;
  const char *const *macros; // NAME or NAME=VALUE
} GlslOptions;

// A text that a script put together is in no file as a whole, so its lines count from a multiple of this.
enum { GLSL_UNPLACED_LINES = 100000000 };

// A file, or the part of one that starts at a line.
typedef struct {
  const char *file;
  int first_line;
  char *text;
} GlslText;

// One stage's text as tokens, includes and all. Its holder calls glsl_free.
typedef struct GlslSource GlslSource;

// `options` must outlive the source.
GlslSource *glsl_new(const GlslOptions *options);
void glsl_free(GlslSource *source);

// Both append, and read includes through `watch`, which may be NULL. Text is taken to begin at `first_line`
// of `file`, whose folder its includes search; a NULL `file` marks text that Luster generated. `#if` is
// decided as text arrives, so add a `#define` before the text that tests it. A source with no `#version` sees
// GL_ES defined and a __VERSION__ of 100. After a failure the source is only good for glsl_free.
bool glsl_add_file(GlslSource *source, const char *path, Watch *watch, Error *error);
bool glsl_add_text(GlslSource *source, const char *text, const char *file, int first_line, Watch *watch,
                   Error *error);

// Whether the identifier appears outside comments, be it in a branch that `#if` leaves out.
bool glsl_mentions(const GlslSource *source, const char *identifier);
// Whether an `#if` or one of its kin names the macro, and the text itself never defines it.
bool glsl_tests_macro(const GlslSource *source, const char *name);

// Whether the text declares a variable, function or struct of this name outside any function.
bool glsl_declares(GlslSource *source, const char *name);
// Drops the directives with these names, parted by spaces, from text added later. `names` must outlive the
// source.
void glsl_ignore_directives(GlslSource *source, const char *names);

// A uniform that the text declares, whether or not the driver keeps it.
typedef struct {
  const char *name, *type, *file;
  int line;
  int default_count; // from `// = 1.5`, `/* = vec2(1, 0) */` and the like; 0 for none
  double defaults[16];
  bool has_range; // from `[0, 4]` in that comment
  double minimum, maximum;
  bool is_array, has_initialiser;
  int length; // of an array, where a number or a macro gives it; otherwise 0
  bool comment_has_default, shares_comment;
  bool owns_comment;         // it lies before the semicolon, beside this name
  const char *comment;       // the one beside the declaration, with its delimiters, or ""
  const char *after_default; // the rest of it, which is all after the opening delimiter where it gives none
} GlslUniform;

// The list belongs to the source, and lasts until the next call. It leaves out the members of uniform blocks,
// branches that `#if` leaves out and the built-ins that glsl_emit declares.
const GlslUniform *glsl_uniforms(GlslSource *source, size_t *count);

// A member of a struct or of a block.
typedef struct {
  const char *name;
  const char *block, *instance; // of the uniform block that it is in; each may be NULL
} GlslMember;

// The strings belong to the source, and the caller frees the list.
GlslMember *glsl_members(GlslSource *source, size_t *count);

// The type of the `varying` or `in` variable that the text declares with this name, or NULL. It belongs to
// the source.
const char *glsl_input_type(GlslSource *source, const char *name);

typedef struct {
  int number;
  bool es;
} GlslVersion;
