// DirectWrite knows which fonts are installed, what characters they have, and where their files are.
#define COBJMACROS
#include "os/fonts.h"

#include "base/array.h"
#include "base/root.h"
#include "os/windows/win32.h"

#include <initguid.h>

#include <dwrite.h>

// Those that Windows itself falls back on. The other families follow in the system's order.
static const wchar_t *const PREFERRED[] = {L"Segoe UI",          L"Segoe UI Symbol", L"Microsoft YaHei",
                                           L"Yu Gothic",         L"Malgun Gothic",   L"Nirmala UI",
                                           L"Leelawadee UI",     L"Ebrima",          L"Gadugi",
                                           L"Segoe UI Historic", L"Segoe UI Emoji",  L"Arial"};

static struct {
  bool has_started;
  IDWriteFactory *factory;
  ARRAY(IDWriteFont *) sorted; // the regular face of each family
} fonts;

static void add_family(IDWriteFontCollection *collection, UINT32 index) {
  IDWriteFontFamily *family;
  IDWriteFont *font;
  if (FAILED(IDWriteFontCollection_GetFontFamily(collection, index, &family))) return;
  if (SUCCEEDED(IDWriteFontFamily_GetFirstMatchingFont(
          family, DWRITE_FONT_WEIGHT_NORMAL, DWRITE_FONT_STRETCH_NORMAL, DWRITE_FONT_STYLE_NORMAL, &font)))
    ARRAY_PUSH(fonts.sorted, font);
  IDWriteFontFamily_Release(family);
}

static void start(void) {
  fonts.has_started = true;
  IDWriteFontCollection *collection;
  if (FAILED(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, &IID_IDWriteFactory,
                                 (IUnknown **)&fonts.factory)) ||
      FAILED(IDWriteFactory_GetSystemFontCollection(fonts.factory, &collection, FALSE)))
    return;
  for (size_t i = 0; i < COUNT_OF(PREFERRED); i++) {
    UINT32 index;
    BOOL exists = FALSE;
    IDWriteFontCollection_FindFamilyName(collection, PREFERRED[i], &index, &exists);
    if (exists) add_family(collection, index);
  }
  for (UINT32 i = 0; i < IDWriteFontCollection_GetFontFamilyCount(collection); i++) add_family(collection, i);
  IDWriteFontCollection_Release(collection);
}

// NULL for a font that is in no file on this machine.
static char *path_of(IDWriteFontFile *file) {
  const void *key;
  UINT32 size;
  IDWriteFontFileLoader *loader;
  IDWriteLocalFontFileLoader *local;
  if (FAILED(IDWriteFontFile_GetReferenceKey(file, &key, &size)) ||
      FAILED(IDWriteFontFile_GetLoader(file, &loader)))
    return NULL;
  HRESULT result =
      IDWriteFontFileLoader_QueryInterface(loader, &IID_IDWriteLocalFontFileLoader, (void **)&local);
  IDWriteFontFileLoader_Release(loader);
  if (FAILED(result)) return NULL;
  wchar_t path[1024];
  result = IDWriteLocalFontFileLoader_GetFilePathFromKey(local, key, size, path, COUNT_OF(path));
  IDWriteLocalFontFileLoader_Release(local);
  return SUCCEEDED(result) ? win32_narrow(path) : NULL;
}

static bool offer(IDWriteFont *font, bool (*take)(void *context, FontFile font), void *context) {
  IDWriteFontFace *face;
  IDWriteFontFile *file;
  if (FAILED(IDWriteFont_CreateFontFace(font, &face))) return false;
  char *path = NULL;
  if (SUCCEEDED(IDWriteFontFace_GetFiles(face, &(UINT32){1}, &file))) {
    path = path_of(file);
    IDWriteFontFile_Release(file);
  }
  bool taken = path && take(context, (FontFile){path, (int)IDWriteFontFace_GetIndex(face)});
  free(path);
  IDWriteFontFace_Release(face);
  return taken;
}

void fonts_offer(uint32_t character, bool in_color, bool (*take)(void *context, FontFile font),
                 void *context) {
  (void)in_color;
  if (!fonts.has_started) start();
  ARRAY_EACH (font, fonts.sorted) {
    BOOL has_it = FALSE;
    IDWriteFont_HasCharacter(*font, character, &has_it);
    if (has_it && offer(*font, take, context)) return;
  }
}

static void release(void) {
  ARRAY_EACH (font, fonts.sorted) IDWriteFont_Release(*font);
  ARRAY_FREE(fonts.sorted);
  if (fonts.factory) IDWriteFactory_Release(fonts.factory);
}
ROOT_STATE(fonts, LIFETIME_CONTEXT, release)
