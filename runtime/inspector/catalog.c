#include "inspector/catalog.h"

#include "base/hash.h"
#include "base/text.h"
#include "gpu/target.h"
#include "render/screen.h"
#include "session/app.h"

typedef struct {
  Catalog exhibits;
  Map by_number;
} Listing;

static void name_by_variable(void *context, const Texture *texture, const char *variable) {
  Listing *listing = context;
  int index = map_get(&listing->by_number, texture->object.number);
  Exhibit *exhibit = index < 0 ? NULL : &listing->exhibits.items[index];
  if (!exhibit || exhibit->origin[0]) return;
  free(exhibit->name);
  exhibit->name = string_copy(variable);
  exhibit->origin = texture->name;
}

// Those in no variable come last, since garbage among them comes and goes.
static int compare(const void *left, const void *right) {
  const Exhibit *a = left, *b = right;
  int order = !a->origin[0] - !b->origin[0];
  if (!order) order = b->texture->spec.is_canvas - a->texture->spec.is_canvas;
  if (!order) order = string_compare_numbered(a->name, b->name);
  return order ? order : a->texture->object.number < b->texture->object.number ? -1 : 1;
}

static Catalog named_textures(void) {
  Listing listing = {0};
  for (Texture *texture = NULL; (texture = objects_next(&TEXTURE_TYPE, texture));) {
    if (!texture->name) continue;
    *map_slot(&listing.by_number, texture->object.number) = (int)listing.exhibits.count;
    ARRAY_PUSH(listing.exhibits, (Exhibit){texture, .name = string_copy(texture->name), .origin = ""});
  }
  if (listing.exhibits.count) {
    if (app.client->script) app.client->script->find_textures(name_by_variable, &listing);
    qsort(listing.exhibits.items, listing.exhibits.count, sizeof(Exhibit), compare);
  }
  map_free(&listing.by_number);
  return listing.exhibits;
}

static void add_depth(Catalog *catalog, Texture *canvas) {
  if (!canvas->storage.depth_buffer) return;
  const Exhibit *colors = &ARRAY_LAST(*catalog);
  ARRAY_PUSH(*catalog, (Exhibit){canvas, true, string_format("depth of %s", colors->name), colors->origin,
                                 hash_string(colors->key, "depth")});
}

Catalog catalog_make(void) {
  Catalog catalog = {0}, named = named_textures();
  ARRAY_PUSH(catalog, (Exhibit){screen_picture(), false, string_copy("screen"), "", SCREEN_KEY});
  add_depth(&catalog, screen_canvas());
  ARRAY_EACH (exhibit, named) {
    bool repeats = exhibit > named.items && strcmp(exhibit[-1].name, exhibit->name) == 0;
    exhibit->key = hash_string(repeats ? exhibit[-1].key : exhibit->texture->spec.is_canvas, exhibit->name);
    ARRAY_PUSH(catalog, *exhibit);
    add_depth(&catalog, exhibit->texture);
  }
  ARRAY_FREE(named);
  return catalog;
}

void catalog_free(Catalog *catalog) {
  ARRAY_EACH (exhibit, *catalog) free(exhibit->name);
  ARRAY_FREE(*catalog);
}

char *exhibit_facts(const Exhibit *exhibit) {
  const TextureSpec *spec = &(exhibit->key == SCREEN_KEY ? screen_canvas() : exhibit->texture)->spec;
  Text facts = {0};
  text_addf(&facts, "%d×%d", spec->width, spec->height);
  if (texture_is_3d(spec)) text_addf(&facts, "×%d", spec->layers);
  text_addf(&facts, " %s", exhibit->is_depth ? "depth24" : FORMAT_NAMES[spec->format]);
  if (spec->shape == SHAPE_CUBE) text_add(&facts, " cube");
  if (spec->srgb && !exhibit->is_depth) text_add(&facts, " sRGB");
  if (spec->samples > 1) text_addf(&facts, ", %d samples", spec->samples);
  return facts.chars;
}

Texture *exhibit_texture(const Exhibit *exhibit, Texture **scratch) {
  if (!exhibit->is_depth) return exhibit->texture;
  return target_copy_depth(exhibit->texture, scratch) ? *scratch : NULL;
}
