#include "base/root.h"
#include "debug/float_mirror.h"
#include "inspector/inspector.h"
#include "inspector/pace.h"
#include "inspector/pixel_view.h"
#include "inspector/ui/ui_views.h"
#include "render/screen.h"

// More than a window has rows for, so those in view never share one.
enum { THUMBNAILS = 64 };

static const double THUMBNAIL_PERIOD = 0.1;

typedef struct {
  uint64_t key;
  bool marks;
  Texture *picture;
  Pace pace;
} Thumbnail;

static struct {
  Thumbnail thumbnails[THUMBNAILS];
  Texture *depth;
} panel;

static void release(void) {
  for (int i = 0; i < THUMBNAILS; i++) object_drop(panel.thumbnails[i].picture);
  object_drop(panel.depth);
}
ROOT_STATE(panel, LIFETIME_FILES, release)

static void paint(Thumbnail *thumbnail, const Exhibit *exhibit, int box_width, int box_height) {
  Texture *texture = exhibit_texture(exhibit, &panel.depth);
  if (!texture) return;
  Preview preview = preview_of(texture);
  preview.is_opaque |= exhibit->key == SCREEN_KEY && !screen_spec()->transparent;
  if (pixel_view_settings()->marks)
    preview.marked = float_mirror_of(texture) ? float_mirror_of(texture) : texture;
  if (exhibit->is_depth) {
    Survey survey = flat_view_survey(texture);
    preview_stretch(&preview, &survey);
  }
  Placement placement = preview_fit(texture, (Rect){0, 0, box_width, box_height});
  preview_draw(&preview, placement, box_width, box_height, &thumbnail->picture);
}

// Returns its name in OpenGL, or 0.
static unsigned thumbnail_for(const Exhibit *exhibit, size_t index) {
  Thumbnail *thumbnail = &panel.thumbnails[index % THUMBNAILS];
  if (thumbnail->key != exhibit->key || thumbnail->marks != pixel_view_settings()->marks)
    *thumbnail = (Thumbnail){exhibit->key, pixel_view_settings()->marks, .picture = thumbnail->picture};
  if (pace_begin(&thumbnail->pace)) {
    int width, height;
    ui_thumbnail_size(&width, &height);
    paint(thumbnail, exhibit, width, height);
    pace_end(&thumbnail->pace, THUMBNAIL_PERIOD);
  }
  return thumbnail->picture ? thumbnail->picture->storage.texture : 0;
}

static void list_exhibits(const Catalog *catalog, const Exhibit *shown) {
  for (size_t i = 0; i < catalog->count; i++) {
    const Exhibit *exhibit = &catalog->items[i];
    if (ui_skip_thumbnail()) continue;
    char *facts = exhibit_facts(exhibit);
    UiThumbnail row = {thumbnail_for(exhibit, i), exhibit->name, facts, exhibit->origin};
    ui_push_number((int)i);
    if (ui_thumbnail(&row, exhibit == shown)) pixel_view_choose(exhibit == shown ? SCREEN_KEY : exhibit->key);
    ui_pop_id();
    free(facts);
  }
}

static void draw(void) {
  Catalog catalog;
  const Subject *subject = pixel_view_focus(&catalog);
  ui_checkbox("Mark bad values", &pixel_view_settings()->marks);
  ui_same_line();
  ui_right(UI_DIM, "Click one to enlarge it");
  if (ui_begin_scroll("exhibits", 0, false)) {
    list_exhibits(&catalog, subject->exhibit);
    ui_end_scroll();
  }
  catalog_free(&catalog);
}

static void set_visible(bool visible) {
  release();
  memset(&panel, 0, sizeof panel);
  pixel_view_set_visible(visible);
}

const Panel TEXTURES_PANEL = {"Textures", draw, .set_visible = set_visible, .picture = pixel_view_picture};
