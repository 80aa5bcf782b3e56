// Two passes, vertices and then faces, since a face may come before its vertices or its material file.
#include "formats/model/obj.h"

#include "base/log.h"
#include "base/triangulate.h"
#include "formats/model/mtl.h"
#include "formats/model/obj_mesh.h"
#include "os/task.h"

#include <ctype.h>
#include <math.h>

// One of the lists that a face's corners index.
typedef struct {
  const char *name;
  size_t total, so_far;
} List;

typedef struct {
  ObjText text;
  Watch *watch;
  ObjMesh mesh;
  MtlLibrary library;
  ModelData *model;
  List positions, uvs, normals;
  ARRAY(ObjCorner) corners;
  MtlMaterial *material;
  uint32_t smoothing;
  size_t triangle_count;
  bool warned_of_statement;
} Reader;

#define FAIL(text, ...) error_at((text)->error, (text)->path, (text)->line, __VA_ARGS__)

static void pad_colors(ObjMesh *mesh, size_t count) {
  while (mesh->colors.count < count) ARRAY_PUSH(mesh->colors, (ObjColor){{NAN, NAN, NAN, NAN}});
}

// After x, y and z comes a weight that only curves use, or RGB, or RGBA.
static bool read_position(ObjText *text, ObjMesh *mesh) {
  float values[7];
  int count = obj_text_numbers(text, values, 3, 7);
  if (!count) return false;
  if (count == 5) return FAIL(text, "'v' needs 3 numbers, or 6 or 7 with a colour, but has 5");
  if (!isfinite(values[0]) || !isfinite(values[1]) || !isfinite(values[2]))
    return FAIL(text, "this vertex has a coordinate that is not a finite number");
  if (count >= 6) {
    pad_colors(mesh, mesh->positions.count);
    ARRAY_PUSH(mesh->colors, (ObjColor){{values[3], values[4], values[5], count == 7 ? values[6] : NAN}});
  }
  ARRAY_PUSH(mesh->positions, (ObjVector){values[0], values[1], values[2]});
  return true;
}

// Scanners write colours from 0 to 255. What is not given, which is NaN until now, becomes 1.
static void finish_colors(ObjMesh *mesh) {
  if (!mesh->colors.count) return;
  pad_colors(mesh, mesh->positions.count);
  bool byte_colors = false, byte_alpha = false;
  ARRAY_EACH (color, mesh->colors) {
    byte_colors |= color->rgba[0] >= 2 || color->rgba[1] >= 2 || color->rgba[2] >= 2;
    byte_alpha |= color->rgba[3] >= 2;
  }
  ARRAY_EACH (color, mesh->colors)
    for (int i = 0; i < 4; i++) {
      float value = color->rgba[i] / ((i < 3 ? byte_colors : byte_alpha) ? 255.0F : 1.0F);
      color->rgba[i] = isfinite(value) ? value : 1;
    }
}

static bool read_uv(ObjText *text, ObjMesh *mesh) {
  float values[3] = {0};
  if (!obj_text_numbers(text, values, 1, 3)) return false;
  ARRAY_PUSH(mesh->uvs, (ObjUv){isfinite(values[0]) ? values[0] : 0, isfinite(values[1]) ? values[1] : 0});
  return true;
}

static bool read_normal(ObjText *text, ObjMesh *mesh) {
  float values[3];
  if (!obj_text_numbers(text, values, 3, 3)) return false;
  ARRAY_PUSH(mesh->normals, (ObjVector){values[0], values[1], values[2]});
  return true;
}

static bool read_definition(Reader *reader) {
  ObjText *text = &reader->text;
  if (obj_word_is(text->keyword, "v")) return read_position(text, &reader->mesh);
  if (obj_word_is(text->keyword, "vt")) return read_uv(text, &reader->mesh);
  if (obj_word_is(text->keyword, "vn")) return read_normal(text, &reader->mesh);
  if (obj_word_is(text->keyword, "mtllib")) return mtl_read_files(&reader->library, text, reader->watch);
  return true;
}

// Anything past ten digits reads as out of range. Returns `at` if there is no number.
static inline const char *parse_integer(const char *at, int64_t *number) {
  bool negative = *at == '-';
  const char *digits = at;
  // Faces rarely have signs, and a branch that is predicted lets the next number start before this one ends.
  if (__builtin_expect(!obj_is_digit(*at), 0)) digits += negative || *at == '+';
  uint64_t value = 0;
  const char *end = obj_append_digits(digits, &value);
  if (end - digits > 10) value = UINT32_MAX;
  *number = negative ? -(int64_t)value : (int64_t)value;
  return end == digits ? at : end;
}

static bool reject_index(ObjText *text, const List *list, int64_t number) {
  ObjWord word = obj_text_word(text);
  int length = (int)(word.length < 60 ? word.length : 60);
  if (number == 0)
    return FAIL(text, "the %s index in '%.*s' is 0: OBJ counts from 1", list->name, length, word.chars);
  return FAIL(text, "the %s index in '%.*s' is out of range: the file has %zu%s", list->name, length,
              word.chars, number < 0 ? list->so_far : list->total, number < 0 ? " before this line" : "");
}

static inline bool resolve_index(ObjText *text, const List *list, int64_t number, uint32_t *index) {
  int64_t resolved = number < 0 ? (int64_t)list->so_far + number : number - 1;
  *index = (uint32_t)resolved;
  return (resolved >= 0 && resolved < (int64_t)list->total) || reject_index(text, list, number);
}

// Some exporters write 0 for a texture coordinate or normal that a corner lacks.
static bool read_corner(Reader *reader, ObjCorner *corner) {
  ObjText *text = &reader->text;
  int64_t position, uv = 0, normal = 0;
  const char *at = parse_integer(text->at, &position);
  bool has_position = at != text->at;
  if (*at == '/') at = parse_integer(at + 1, &uv);
  if (*at == '/') at = parse_integer(at + 1, &normal);
  if (!has_position || !obj_text_ends_word(text, at))
    return obj_text_reject(text, "a corner such as 1, 1/2, 1//3 or 1/2/3");
  corner->uv = corner->normal = OBJ_NONE;
  if (!resolve_index(text, &reader->positions, position, &corner->position) ||
      (uv && !resolve_index(text, &reader->uvs, uv, &corner->uv)) ||
      (normal && !resolve_index(text, &reader->normals, normal, &corner->normal)))
    return false;
  text->at = at;
  return true;
}

// A texture's scale and offset go into the coordinates, so that no shader need know of them.
static void place_texture(Reader *reader) {
  const float *scale = reader->material->uv_scale, *offset = reader->material->uv_offset;
  if (scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0) return;
  ARRAY_EACH (corner, reader->corners) {
    if (corner->uv == OBJ_NONE) continue;
    ObjUv uv = reader->mesh.uvs.items[corner->uv];
    corner->uv = (uint32_t)reader->mesh.uvs.count;
    ARRAY_PUSH(reader->mesh.uvs, (ObjUv){uv.u * scale[0] + offset[0], uv.v * scale[1] + offset[1]});
  }
}

static uint32_t material_slot(Reader *reader) {
  MtlMaterial *material = reader->material;
  if (material->slot < 0) {
    material->slot = (int)reader->model->materials.count;
    mtl_resolve(material, reader->model, reader->text.path, reader->watch);
  }
  return (uint32_t)material->slot;
}

static bool read_face(Reader *reader) {
  ObjText *text = &reader->text;
  size_t count = 0;
  for (reader->corners.count = 0; obj_text_has_more(text); reader->corners.count = ++count) {
    if (count == TRIANGULATE_MAX_POINTS)
      return FAIL(text, "this face has too many corners: the limit is %d", TRIANGULATE_MAX_POINTS);
    ARRAY_RESERVE(reader->corners, 1);
    if (!read_corner(reader, &reader->corners.items[count])) return false;
  }
  if (count < 3) return FAIL(text, "a face needs at least 3 corners, but this has %zu", count);
  reader->triangle_count += count - 2;
  if (reader->triangle_count > MODEL_MAX_TRIANGLES)
    return FAIL(text, "too many triangles: the limit is %d", MODEL_MAX_TRIANGLES);
  place_texture(reader);
  obj_mesh_add_face(&reader->mesh, reader->corners.items, count, reader->smoothing, material_slot(reader));
  return true;
}

// A word that is no number, such as "off", ends smoothing; "on" is the one exception.
static void read_smoothing(Reader *reader) {
  ObjWord word = obj_text_word(&reader->text);
  int64_t group = obj_word_is(word, "on");
  if (!group) parse_integer(word.chars, &group);
  reader->smoothing = (uint32_t)(llabs(group) % OBJ_SMOOTH_BY_ANGLE);
}

static bool read_material(Reader *reader) {
  reader->material = mtl_choose(&reader->library, &reader->text);
  return reader->library.material_count <= MODEL_MAX_MATERIALS ||
         FAIL(&reader->text, "too many materials: the limit is %d", MODEL_MAX_MATERIALS);
}

static bool is_harmless(ObjWord keyword) {
  static const char *const harmless[] = {"o",      "g",          "mtllib",   "mg",       "vp",
                                         "lod",    "bevel",      "c_interp", "d_interp", "usemap",
                                         "maplib", "shadow_obj", "trace_obj"};
  for (size_t i = 0; i < COUNT_OF(harmless); i++)
    if (obj_word_is(keyword, harmless[i])) return true;
  return false;
}

// Lines, curves and exporters' own statements are passed over. `v1 2 3` must not be, or every later index
// would be off by one.
static bool skip_statement(Reader *reader) {
  ObjText *text = &reader->text;
  ObjWord keyword = text->keyword;
  if (is_harmless(keyword)) return true;
  bool is_word = true;
  for (size_t i = 0; i < keyword.length; i++)
    is_word &= isalpha((unsigned char)keyword.chars[i]) || keyword.chars[i] == '_';
  if (!is_word && !obj_word_is(keyword, "curv2")) {
    text->at = keyword.chars;
    return obj_text_reject(text, "a statement such as 'v' or 'f'");
  }
  if (!reader->warned_of_statement)
    log_warning(text->path, text->line, "'%.*s' is ignored: only polygon faces are drawn",
                (int)keyword.length, keyword.chars);
  reader->warned_of_statement = true;
  return true;
}

static bool read_element(Reader *reader) {
  ObjWord keyword = reader->text.keyword;
  if (obj_word_is(keyword, "f") || obj_word_is(keyword, "fo")) return read_face(reader);
  if (obj_word_is(keyword, "usemtl")) return read_material(reader);
  if (obj_word_is(keyword, "v"))
    reader->positions.so_far++;
  else if (obj_word_is(keyword, "vt"))
    reader->uvs.so_far++;
  else if (obj_word_is(keyword, "vn"))
    reader->normals.so_far++;
  else if (obj_word_is(keyword, "s"))
    read_smoothing(reader);
  else
    return skip_statement(reader);
  return true;
}

static inline bool may_go_on(ObjText *text) {
  enum { LINES_BETWEEN_CHECKS = 1024 };
  return text->lines_read % LINES_BETWEEN_CHECKS != 0 || !task_is_cancelled() ||
         FAIL(text, "the load was cancelled");
}

static size_t count_definitions(const ObjMesh *mesh) {
  return mesh->positions.count + mesh->uvs.count + mesh->normals.count;
}

// Leaves the text at the first line that the second pass has to read: most files begin with all their
// vertices.
static bool read_definitions(Reader *reader) {
  ObjText *text = &reader->text;
  const ObjMesh *mesh = &reader->mesh;
  const char *resume_at = NULL;
  int resume_after = 0;
  for (;;) {
    const char *line = text->next_line;
    int lines_read = text->lines_read;
    size_t defined = count_definitions(mesh);
    if (resume_at) obj_text_skip_faces(text);
    if (!obj_text_next_line(text)) break;
    if (!read_definition(reader) || !may_go_on(text)) return false;
    if (resume_at || count_definitions(mesh) > defined || is_harmless(text->keyword)) continue;
    resume_at = line, resume_after = lines_read;
    reader->positions.so_far = mesh->positions.count;
    reader->uvs.so_far = mesh->uvs.count;
    reader->normals.so_far = mesh->normals.count;
  }
  if (resume_at) obj_text_rewind(text, resume_at, resume_after);
  return true;
}

static bool read_lines(Reader *reader) {
  ObjText *text = &reader->text;
  if (!read_definitions(reader)) return false;
  finish_colors(&reader->mesh);
  reader->positions = (List){"vertex", reader->mesh.positions.count, reader->positions.so_far};
  reader->uvs = (List){"texture coordinate", reader->mesh.uvs.count, reader->uvs.so_far};
  reader->normals = (List){"normal", reader->mesh.normals.count, reader->normals.so_far};
  while (obj_text_next_line(text))
    if (!read_element(reader) || !may_go_on(text)) return false;
  return reader->triangle_count > 0 ||
         error_at(text->error, text->path, 0, "the model has no faces ('f' lines), so nothing to draw");
}

bool obj_load(ModelData *model, const char *path, Watch *watch, Error *error) {
  MtlMaterial white = {.color = {1, 1, 1, 1}, .uv_scale = {1, 1}, .slot = -1};
  Reader reader = {.watch = watch, .model = model, .material = &white, .smoothing = OBJ_SMOOTH_BY_ANGLE};
  bool ok = obj_text_open(&reader.text, path, watch, error) && read_lines(&reader);
  obj_text_close(&reader.text); // first, so that the text and the finished model are never both in memory
  mtl_match_shading(model);
  if (ok)
    obj_mesh_finish(&reader.mesh, model);
  else
    model_data_free(model);
  obj_mesh_free(&reader.mesh);
  mtl_free(&reader.library);
  ARRAY_FREE(reader.corners);
  return ok;
}
