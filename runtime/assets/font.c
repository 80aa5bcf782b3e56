#include "assets/font.h"

#include "assets/assets.h"
#include "base/root.h"
#include "base/versions.h"

// A typeface never changes, so a font shares it with its saved contents.
typedef struct {
  Typeface *face;
  size_t bytes;
  int shares;
} SharedFace;

struct Font {
  Object object;
  SharedFace *shared;
};

static struct { Typeface *sans, *monospace; } built_in;

static void discard(void *saved) {
  SharedFace *shared = saved;
  if (!shared || --shared->shares > 0) return;
  typeface_free(shared->face);
  free(shared);
}

static void destroy(void *font) { discard(((Font *)font)->shared); }

static void *save(void *object, void *spare) {
  Font *font = object;
  font->shared->shares++;
  discard(spare);
  return font->shared;
}

static void restore(void *object, void *saved) {
  Font *font = object;
  ((SharedFace *)saved)->shares++;
  discard(font->shared);
  font->shared = saved;
}

static size_t weigh(const void *font) { return ((const Font *)font)->shared->bytes; }

const ObjectType FONT_TYPE = {"font", destroy, NULL, &(const Saver){save, restore, discard, .weigh = weigh}};

static void *read_font(const AssetRequest *request, Watch *watch, Error *error) {
  Blob file;
  if (!watch_read(watch, request->paths[0], TYPEFACE_MAX_FILE_BYTES, &file, error)) return NULL;
  Typeface *face = typeface_read(file, request->paths[0], error);
  if (!face) return NULL;
  Font *font = object_new(&FONT_TYPE, sizeof *font);
  font->shared = memory_copy(&(SharedFace){face, file.size, 1}, sizeof(SharedFace));
  return font;
}

static void adopt_font(void *object, void *fresh_object) {
  Font *font = object, *fresh = fresh_object;
  SharedFace *old = font->shared;
  font->shared = fresh->shared;
  fresh->shared = old;
}

Font *load_font(const char *path, Error *error) {
  static const AssetKind KIND = {
      .load = read_font, .adopt = adopt_font, .overhead = 256 << 10, .keeps_files = true};
  return asset_load(&(AssetRequest){.kind = &KIND, .paths = {path}}, error);
}

Typeface *font_typeface(const Font *font) {
  if (font) {
    object_note_read(font);
    return font->shared->face;
  }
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
