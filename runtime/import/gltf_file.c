// TinyGLTF refuses some valid files and names no place in a faulty one, so the JSON is checked and respelled
// here first.
#include "import/gltf_file.h"

#include "base/array.h"
#include "base/text.h"
#include "base/words.h"
#include "import/channel.h"
#include "import/format.h"

#include <ctype.h>
#include <json.h>
#include <json_visit.h>
#include <math.h>

static const char *const EXTENSIONS[] = {"KHR_materials_unlit",
                                         "KHR_materials_emissive_strength",
                                         "KHR_materials_pbrSpecularGlossiness",
                                         "KHR_texture_transform",
                                         "KHR_lights_punctual",
                                         "KHR_mesh_quantization",
                                         "EXT_texture_webp",
                                         "EXT_meshopt_compression",
                                         "KHR_draco_mesh_compression",
                                         "EXT_mesh_gpu_instancing",
                                         NULL};

#define DATA_URI "data:application/octet-stream;base64,"

static size_t length_of(const json_object *list) {
  return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static json_object *member(const json_object *object, const char *name) {
  return json_object_object_get(object, name);
}

#define EACH_IN(item, object, name)                                                                          \
  for (size_t item##_index = 0; item##_index < length_of(member(object, name)); item##_index++)              \
    for (json_object * (item) = json_object_array_get_idx(member(object, name), item##_index); item;         \
         (item) = NULL)

static void set_member(json_object *object, const char *name, json_object *value) {
  if (!json_object_is_type(object, json_type_object)) channel_fail_damaged("an object is not written as one");
  json_object_object_add(object, name, value);
}

static void set_uri(json_object *object, char *uri) {
  set_member(object, "uri", json_object_new_string(uri));
  free(uri);
}

char *gltf_decode_uri(const char *uri) {
  char *decoded = string_copy(uri);
  for (char *out = decoded; (*out = *uri); out++, uri++) {
    if (*uri != '%' || !isxdigit((uint8_t)uri[1]) || !isxdigit((uint8_t)uri[2])) continue;
    *out = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
    uri += 2;
  }
  return decoded;
}

static _Noreturn void fail_cut_short(const char *name) {
  Error error;
  format_cut_short(name, &error);
  channel_fail("%s", error.message);
}

static json_object *parse(GltfBytes text) {
  enum { MAX_DEPTH = 256 };
  json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
  json_object *root = json_tokener_parse_ex(tokener, text.bytes, (int)text.size);
  enum json_tokener_error fault = json_tokener_get_error(tokener);
  if (fault == json_tokener_continue) fail_cut_short("glTF");
  if (fault != json_tokener_success)
    channel_fail("this is not a glTF file: its JSON is faulty at byte %zu (%s)",
                 json_tokener_get_parse_end(tokener), json_tokener_error_desc(fault));
  json_tokener_free(tokener);
  return root;
}

// Returns the JSON.
static GltfBytes split_glb(Blob file, GltfBytes *binary) {
  enum { VERSION_AT = 4, LENGTH_AT = 8, CHUNKS_AT = 12, CHUNK_HEADER = 8 };
  size_t length = format_little_endian(&file, LENGTH_AT);
  if (file.size < CHUNKS_AT + CHUNK_HEADER || length > file.size) fail_cut_short("GLB");
  if (format_little_endian(&file, VERSION_AT) == 1) channel_fail("this is glTF 1.0: export it as glTF 2.0");
  GltfBytes json = {0};
  for (size_t at = CHUNKS_AT; at + CHUNK_HEADER <= length;) {
    GltfBytes chunk = {file.bytes + at + CHUNK_HEADER, format_little_endian(&file, at)};
    if (chunk.size > file.size - at - CHUNK_HEADER) fail_cut_short("GLB");
    if (at == CHUNKS_AT) json = chunk;
    if (!binary->bytes && memcmp(file.bytes + at + 4, "BIN", 4) == 0) *binary = chunk;
    at += CHUNK_HEADER + chunk.size;
  }
  if (!json.size) channel_fail_damaged("it has no JSON");
  return json;
}

static void check_features(const json_object *root) {
  const char *version = json_object_get_string(member(member(root, "asset"), "version"));
  if (!version) channel_fail("this is not a glTF file: it has no asset.version");
  if (!string_starts_with(version, "2")) channel_fail("this is glTF %.20s: export it as glTF 2.0", version);
  EACH_IN(name, root, "extensionsRequired")
  if (words_find(EXTENSIONS, json_object_get_string(name)) < 0)
    channel_fail("it requires the extension %.200s, which Luster does not read: export it without that",
                 json_object_get_string(name));
  EACH_IN(name, root, "extensionsUsed")
  if (words_find(EXTENSIONS, json_object_get_string(name)) < 0)
    channel_warn("the extension %.200s is not read, so the model is drawn without it",
                 json_object_get_string(name));
}

// TinyGLTF knows only a few media types. Returns whether it is a data URI.
static bool respell_data_uri(json_object *holder) {
  const char *uri = json_object_get_string(member(holder, "uri"));
  const char *data = uri && string_starts_with(uri, "data:") ? strstr(uri, ";base64,") : NULL;
  if (data) set_uri(holder, string_format(DATA_URI "%s", strchr(data, ',') + 1));
  return data != NULL;
}

static GltfBytes fetch_buffer(json_object *buffer, size_t index, GltfBytes binary) {
  if (respell_data_uri(buffer)) {
    // The data may be longer than the buffer.
    size_t digits = strcspn(json_object_get_string(member(buffer, "uri")) + strlen(DATA_URI), "=");
    set_member(buffer, "byteLength", json_object_new_int64((int64_t)(digits * 3 / 4)));
    return (GltfBytes){0};
  }
  const char *uri = json_object_get_string(member(buffer, "uri"));
  int64_t wanted = json_object_get_int64(member(buffer, "byteLength"));
  GltfBytes bytes = binary;
  // A stand-in for what meshoptimizer decodes holds nothing.
  if (member(member(member(buffer, "extensions"), "EXT_meshopt_compression"), "fallback") ||
      (!uri && (index || !binary.bytes))) {
    bytes = (GltfBytes){"", (size_t)(wanted = 1)};
    set_member(buffer, "byteLength", json_object_new_int(1));
  } else if (uri) {
    char *name = gltf_decode_uri(uri);
    Blob file = channel_ask_for_file(name);
    if (!file.bytes) channel_fail("cannot find '%s', which holds part of the model", name);
    bytes = (GltfBytes){file.bytes, file.size};
    free(name);
  }
  if (wanted < 0 || (size_t)wanted > bytes.size) fail_cut_short(uri ? "glTF buffer's" : "GLB");
  set_uri(buffer, string_format("buffer:%zu", index));
  return (GltfBytes){bytes.bytes, (size_t)wanted};
}

// JSON lets an index be written as 2.0, which TinyGLTF would pass over.
static int respell_number(json_object *value, int flags, json_object *parent, const char *key, size_t *index,
                          void *unused) { // NOLINT(readability-non-const-parameter)
  (void)flags, (void)unused;
  double number = json_object_is_type(value, json_type_double) ? json_object_get_double(value) : NAN;
  if (!parent || number != floor(number) || fabs(number) > INT32_MAX) return JSON_C_VISIT_RETURN_CONTINUE;
  if (key)
    set_member(parent, key, json_object_new_int((int)number));
  else
    json_object_array_put_idx(parent, *index, json_object_new_int((int)number));
  return JSON_C_VISIT_RETURN_SKIP;
}

static void respell(json_object *root) {
  json_c_visit(root, 0, respell_number, NULL);
  EACH_IN(image, root, "images") respell_data_uri(image);
  EACH_IN(skin, root, "skins")
  if (!member(skin, "inverseBindMatrices")) set_member(skin, "inverseBindMatrices", json_object_new_int(-1));
  EACH_IN(animation, root, "animations")
  EACH_IN(channel, animation, "channels")
  if (!member(member(channel, "target"), "node"))
    set_member(member(channel, "target"), "node", json_object_new_int(-1));
  EACH_IN(mesh, root, "meshes") {
    EACH_IN(primitive, mesh, "primitives") {
      if (!member(primitive, "indices")) continue;
      set_member(member(primitive, "attributes"), GLTF_INDICES,
                 json_object_get(member(primitive, "indices")));
      json_object_object_del(primitive, "indices");
    }
  }
}

// Assimp invents extensions from a Phong material's numbers, and knows nothing of a face's sides.
static void drop_inventions(json_object *root) {
  json_object_object_del(root, "extensionsUsed");
  EACH_IN(material, root, "materials") {
    json_object_object_del(material, "extensions");
    set_member(material, "doubleSided", json_object_new_boolean(true));
  }
}

GltfCounts gltf_file_open(Blob file, bool is_from_assimp) {
  const char *text = string_skip_bom(file.bytes);
  GltfBytes binary = {0}, json = {text, file.size - (size_t)(text - file.bytes)};
  if (string_starts_with(file.bytes, "glTF")) json = split_glb(file, &binary);
  json_object *root = parse(json);
  if (is_from_assimp) drop_inventions(root);
  check_features(root);
  GltfBytes *buffers = memory_new(length_of(member(root, "buffers")) + 1, sizeof *buffers);
  EACH_IN(buffer, root, "buffers") buffers[buffer_index] = fetch_buffer(buffer, buffer_index, binary);
  respell(root);
  GltfCounts counts = gltf_open(json_object_to_json_string_ext(root, JSON_C_TO_STRING_NOSLASHESCAPE), buffers,
                                length_of(member(root, "buffers")));
  free(buffers);
  json_object_put(root);
  return counts;
}
