#include "import/ply.h"

#include "base/array.h"
#include "base/text.h"
#include "import/format.h"

#include <stdint.h>
#include <strings.h>

#define BLANKS " \t\r\n"
// Some versions of Assimp drop a line break after a binary file's header, even if it is the first byte of a
// number. So the data starts with an edge, which Assimp reads and never uses.
#define PADDING_ELEMENT "element edge 1\nproperty uchar padding\n"
#define PADDING_BYTE "-"

typedef struct {
  size_t count_size, value_size; // the first is 0 unless it is a list
} Property;

typedef struct {
  size_t count, first_property, property_count;
  bool is_used, is_vertex;
} Element;

typedef enum { UNSTATED, ASCII, LITTLE, BIG } Encoding;

typedef struct {
  char *at, *end;
  Encoding encoding;
  ARRAY(Element) elements;
  ARRAY(Property) properties;
  Text plain, unused; // Assimp misreads what follows an element that it does not know, so it never sees one
  Text *output;       // one of those two, for the element being read
  Error *error;
} Ply;

static bool is(const char *word, const char *wanted) { return strcasecmp(word, wanted) == 0; }

static bool damaged(Ply *ply, const char *what, const char *word) {
  size_t length = strcspn(word, BLANKS);
  return error_set(ply->error, "this PLY file is damaged: '%.*s' is not %s", length < 60 ? (int)length : 60,
                   word, what);
}

// Takes the next word of a header line, or "".
static const char *take_word(char **line) {
  const char *word = strtok_r(NULL, BLANKS, line);
  return word ? word : "";
}

static size_t size_of_type(Ply *ply, const char *name) {
  static const struct {
    const char *name;
    size_t size;
  } TYPES[] = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
               {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
               {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (strcmp(name, TYPES[i].name) == 0) {
      text_addf(ply->output, " %s", name);
      return TYPES[i].size;
    }
  return damaged(ply, "a type of number", name);
}

static bool read_format(Ply *ply, char *line) {
  static const char *const NAMES[] = {
      [ASCII] = "ascii", [LITTLE] = "binary_little_endian", [BIG] = "binary_big_endian"};
  const char *name = take_word(&line);
  for (Encoding encoding = ASCII; encoding <= BIG; encoding++)
    if (is(name, NAMES[encoding])) ply->encoding = encoding;
  if (!ply->encoding) return damaged(ply, "a format", name);
  text_addf(&ply->plain, "format %s 1.0\n%s", NAMES[ply->encoding],
            ply->encoding == ASCII ? "" : PADDING_ELEMENT);
  return true;
}

static bool read_element(Ply *ply, char *line) {
  const char *name = take_word(&line), *digits = take_word(&line);
  char *end;
  size_t count = strtoull(digits, &end, 10);
  if (end == digits || *end || count > UINT32_MAX) return damaged(ply, "a count", digits);
  if (is(name, "tristrips") && count)
    return error_set(ply->error, "PLY with triangle strips is not supported: export it with faces");
  bool is_used = is(name, "vertex") || is(name, "face") || is(name, "material");
  ARRAY_PUSH(ply->elements, (Element){count, ply->properties.count, 0, is_used, is(name, "vertex")});
  ply->output = is_used ? &ply->plain : &ply->unused;
  text_addf(ply->output, "element %s %zu\n", name, count);
  return true;
}

static bool read_property(Ply *ply, char *line) {
  if (!ply->elements.count) return damaged(ply, "in place before an element", "property");
  Property property = {0};
  const char *type = take_word(&line);
  text_add(ply->output, "property");
  if (is(type, "list")) {
    text_add(ply->output, " list");
    property.count_size = size_of_type(ply, take_word(&line));
    if (!property.count_size) return false;
    type = take_word(&line);
  }
  property.value_size = size_of_type(ply, type);
  const char *name = take_word(&line);
  bool is_vertex_color =
      ARRAY_LAST(ply->elements).is_vertex && string_starts_with(name, "diffuse_"); // from scanners
  text_addf(ply->output, " %s\n", is_vertex_color ? strchr(name, '_') + 1 : name);
  ARRAY_PUSH(ply->properties, property);
  ARRAY_LAST(ply->elements).property_count++;
  return property.value_size > 0;
}

static bool read_header(Ply *ply) {
  for (char *newline; (newline = memchr(ply->at, '\n', (size_t)(ply->end - ply->at)));) {
    char *line = ply->at;
    ply->at = newline + 1;
    newline[newline > line && newline[-1] == '\r' ? -1 : 0] = '\0';
    const char *keyword = take_word(&line);
    if (is(keyword, "end_header")) return ply->encoding || damaged(ply, "in place before a format", keyword);
    if (is(keyword, "comment") && is(take_word(&line), "TextureFile") && !ply->elements.count)
      text_addf(&ply->plain, "comment TextureFile %s\n", line);
    if ((is(keyword, "format") && !read_format(ply, line)) ||
        (is(keyword, "element") && !read_element(ply, line)) ||
        (is(keyword, "property") && !read_property(ply, line)))
      return false;
  }
  return format_cut_short("PLY", ply->error);
}

static bool copy_number(Ply *ply) {
  ply->at += strspn(ply->at, BLANKS);
  size_t length = strcspn(ply->at, BLANKS);
  if (!length) return format_cut_short("PLY", ply->error);
  if (strspn(ply->at, "0123456789+-.eEnNaAiIfF") < length) return damaged(ply, "a number", ply->at);
  text_append(ply->output, ply->at, length);
  text_add(ply->output, " ");
  ply->at += length;
  return true;
}

// Some scanners declare a list after a vertex's numbers, and never write it.
static bool copy_text_property(Ply *ply, const Property *property, bool is_first) {
  if (property->count_size && !is_first && ply->at[strspn(ply->at, " \t\r")] == '\n') {
    text_add(ply->output, "0 ");
    return true;
  }
  size_t values = property->count_size ? strtoull(ply->at, NULL, 10) : 0;
  bool ok = copy_number(ply);
  while (ok && values-- > 0) ok = copy_number(ply);
  return ok;
}

static bool skip_binary_property(Ply *ply, const Property *property) {
  size_t left = (size_t)(ply->end - ply->at), size = property->count_size, values = size ? 0 : 1;
  if (left < size) return format_cut_short("PLY", ply->error);
  for (size_t i = 0; i < size; i++)
    values = values << 8 | (uint8_t)ply->at[ply->encoding == BIG ? i : size - 1 - i];
  if (values > (left - size) / property->value_size) return format_cut_short("PLY", ply->error);
  ply->at += size + values * property->value_size;
  return true;
}

static bool read_items(Ply *ply, const Element *element) {
  for (size_t item = 0; item < element->count && element->property_count; item++) {
    for (size_t i = 0; i < element->property_count; i++) {
      const Property *property = &ply->properties.items[element->first_property + i];
      bool ok = ply->encoding == ASCII ? copy_text_property(ply, property, i == 0)
                                       : skip_binary_property(ply, property);
      if (!ok) return false;
    }
    if (ply->encoding != ASCII) continue;
    text_add(ply->output, "\n");
    ply->at += strcspn(ply->at, "\n");
  }
  return true;
}

static bool read_body(Ply *ply) {
  text_add(&ply->plain, ply->encoding == ASCII ? "end_header\n" : "end_header\n" PADDING_BYTE);
  ARRAY_EACH (element, ply->elements) {
    const char *start = ply->at;
    ply->output = element->is_used ? &ply->plain : &ply->unused;
    if (!read_items(ply, element)) return false;
    if (ply->encoding != ASCII && element->is_used)
      text_append(&ply->plain, start, (size_t)(ply->at - start));
  }
  return true;
}

bool ply_prepare(Blob *file, Error *error) {
  Ply ply = {.at = (char *)string_skip_bom(file->bytes), .end = file->bytes + file->size, .error = error};
  if (strncasecmp(ply.at, "ply", 3) != 0) return error_set(error, "this is not a PLY file");
  text_add(&ply.plain, "ply\n");
  bool ok = read_header(&ply) && read_body(&ply);
  free(file->bytes);
  *file = (Blob){ply.plain.chars, ply.plain.length};
  free(ply.unused.chars);
  ARRAY_FREE(ply.elements);
  ARRAY_FREE(ply.properties);
  return ok;
}
