// The picture that the Pixels and Textures panels look at: it fills the window, with its marks and magnifier.
#pragma once

#include "debug/preview.h"
#include "inspector/catalog.h"

typedef struct {
  uint64_t key; // the exhibit's
  int channel;  // from 1, or 0 for all of them
  bool marks, stretches;
  bool unfiltered; // shows a canvas as it was before the effects that read it
} PixelViewSettings;

PixelViewSettings *pixel_view_settings(void);

// What the settings come to at this moment.
typedef struct {
  const Exhibit *exhibit;
  Texture *shown;
  Texture *values; // the same, or its float mirror
  bool has_unfiltered;
  bool is_clamped; // so whether it was given bad values is unknown
} Subject;

// For a panel's `draw`: makes a catalog, finds the subject in it, and lays out the magnifier. The subject is
// good until the caller frees the catalog.
const Subject *pixel_view_focus(Catalog *catalog);
// The subject's, which lags a little.
const Survey *pixel_view_survey(void);
// The part of the window that is clear of the inspector, from the top left, or all of it if that is too
// small.
Rect pixel_view_free_room(void);
void pixel_view_choose(uint64_t key);
const char *pixel_view_channel_name(const Texture *texture, int channel);

// These serve as a Panel's own.
void pixel_view_set_visible(bool visible);
Texture *pixel_view_picture(Texture *picture);
