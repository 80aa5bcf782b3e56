// ffmpeg knows a camera by the name that DirectShow gives it.
#define COBJMACROS
#include "os/cameras.h"

#include "base/text.h"
#include "os/windows/win32.h"

#include <strmif.h>
#include <uuids.h>

const char CAMERA_FORMAT[] = "dshow";

// NULL where it has no name.
static char *path_of(IMoniker *camera) {
  IPropertyBag *facts;
  if (FAILED(IMoniker_BindToStorage(camera, NULL, NULL, &IID_IPropertyBag, (void **)&facts))) return NULL;
  VARIANT value;
  VariantInit(&value);
  bool has_name = SUCCEEDED(IPropertyBag_Read(facts, L"FriendlyName", &value, NULL)) && value.vt == VT_BSTR;
  char *title = has_name ? win32_narrow(value.bstrVal) : NULL;
  char *path = title ? string_format("video=%s", title) : NULL;
  free(title);
  VariantClear(&value);
  IPropertyBag_Release(facts);
  return path;
}

// With no cameras there is no list, which is S_FALSE and no failure.
static char *search(ICreateDevEnum *devices, const char *name) {
  IEnumMoniker *cameras;
  if (ICreateDevEnum_CreateClassEnumerator(devices, &CLSID_VideoInputDeviceCategory, &cameras, 0) != S_OK)
    return NULL;
  char *found = NULL;
  for (IMoniker *camera; !found && IEnumMoniker_Next(cameras, 1, &camera, NULL) == S_OK;) {
    char *path = path_of(camera);
    IMoniker_Release(camera);
    if (path && (strcmp(path, name) == 0 || strcasestr(path + strlen("video="), name)))
      found = path;
    else
      free(path);
  }
  IEnumMoniker_Release(cameras);
  return found;
}

char *camera_find(const char *name) {
  bool has_started = SUCCEEDED(CoInitializeEx(NULL, COINIT_APARTMENTTHREADED));
  ICreateDevEnum *devices;
  char *found = NULL;
  if (SUCCEEDED(CoCreateInstance(&CLSID_SystemDeviceEnum, NULL, CLSCTX_INPROC_SERVER, &IID_ICreateDevEnum,
                                 (void **)&devices))) {
    found = search(devices, name);
    ICreateDevEnum_Release(devices);
  }
  if (has_started) CoUninitialize();
  return found;
}
