#include "assets/font.h"

#include "assets/assets.h"
#include "base/root.h"

struct Font {
  Object object;
  Typeface *face;
};

static struct { Typeface *sans, *monospace; } built_in;

static void destroy(void *font) { typeface_free(((Font *)font)->face); }

const ObjectType FONT_TYPE = {.name = "font", .destroy = destroy};

static void *read_font(const AssetRequest *request, Watch *watch, Error *error) {
  Blob file;
  if (!watch_read(watch, request->paths[0], TYPEFACE_MAX_FILE_BYTES, &file, error)) return NULL;
  Typeface *face = typeface_read(file, request->paths[0], error);
  if (!face) return NULL;
  Font *font = object_new(&FONT_TYPE, sizeof *font);
  font->face = face;
  return font;
}

static void adopt_font(void *object, void *fresh_object) {
  Font *font = object, *fresh = fresh_object;
  Typeface *old = font->face;
  font->face = fresh->face;
  fresh->face = old;
}

Font *load_font(const char *path, Error *error) {
  static const AssetKind KIND = {
      .load = read_font, .adopt = adopt_font, .overhead = 256 << 10, .keeps_files = true};
  return asset_load(&(AssetRequest){.kind = &KIND, .paths = {path}}, error);
}

Typeface *font_typeface(const Font *font) {
  if (font) return font->face;
  if (!built_in.sans) built_in.sans = typeface_embedded("fonts/sans");
  return built_in.sans;
}

Typeface *font_monospace(void) {
  if (!built_in.monospace) built_in.monospace = typeface_embedded("fonts/mono");
  return built_in.monospace;
}

static void release(void) {
  typeface_free(built_in.sans);
  typeface_free(built_in.monospace);
}
ROOT_STATE(built_in, LIFETIME_CONTEXT, release)
