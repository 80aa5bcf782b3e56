// The pictures that there are to look at, under the names that the user knows them by.
#pragma once

#include "base/array.h"
#include "gpu/texture.h"

// The key of the screen, which comes first.
enum { SCREEN_KEY = 0 };

typedef struct {
  Texture *texture;   // not held, and so good only until the sketch next runs
  bool is_depth;      // it stands for the canvas's depth buffer
  char *name;         // the variable that holds it, or else its origin
  const char *origin; // its file, its pass or the line that made it, where that is not its name; else ""
  uint64_t key;       // stays the same while reloads, feedback and swaps replace the texture
} Exhibit;

typedef ARRAY(Exhibit) Catalog;

// The screen, what variables hold, and the rest; in each, canvases before textures, by name.
Catalog catalog_make(void);
void catalog_free(Catalog *catalog);
// As in "512×512 rgba8, 4 samples". The caller frees it.
char *exhibit_facts(const Exhibit *exhibit);
// The texture to read, or NULL. A depth buffer is copied to `*scratch`, which the caller drops.
Texture *exhibit_texture(const Exhibit *exhibit, Texture **scratch);
