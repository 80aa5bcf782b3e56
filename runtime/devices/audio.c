#include "devices/devices.h"
#include "os/descriptor.h"
#include "os/devices_wire.h"

#include <SDL.h>
#include <stdbool.h>

static void play(void *unused, Uint8 *block, int size) {
  (void)unused;
  send_to_luster("", 1);
  for (ptrdiff_t count; size > 0; block += count, size -= (int)count)
    if ((count = descriptor_read(DESCRIPTOR_INPUT, block, (size_t)size)) <= 0) _Exit(0);
}

static void hear(void *unused, Uint8 *block, int size) {
  (void)unused;
  send_to_luster(block, (size_t)size);
}

static bool start(void) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint("SDL_AUDIO_DEVICE_APP_NAME", "Luster");
  SDL_SetHint("SDL_AUDIO_INCLUDE_MONITORS", "1");
  return SDL_Init(SDL_INIT_AUDIO) == 0;
}

static void serve(const char *name, bool captures) {
  SDL_AudioSpec spec = {SAMPLE_RATE, AUDIO_F32SYS, captures ? 1 : 2, .samples = DEVICE_BLOCK,
                        .callback = captures ? hear : play};
  SDL_AudioDeviceID device = SDL_OpenAudioDevice(name, captures, &spec, NULL, 0);
  if (!device) {
    fprintf(stderr, "no device can be opened (%s)\n", SDL_GetError());
    return;
  }
  SDL_PauseAudioDevice(device, 0);
  while (SDL_GetAudioDeviceStatus(device) == SDL_AUDIO_PLAYING) SDL_Delay(100);
  fputs("the device has gone\n", stderr);
}

void serve_speaker(void) {
  if (start())
    serve(NULL, false);
  else
    fputs("there is no sound device\n", stderr);
}

void serve_microphone(const char *name) {
  int count = start() ? SDL_GetNumAudioDevices(true) : 0, found = 0;
  while (found < count && !strcasestr(SDL_GetAudioDeviceName(found, true), name)) found++;
  if (found < count) {
    serve(*name ? SDL_GetAudioDeviceName(found, true) : NULL, true);
    return;
  }
  fputs(count > 0 ? "none has that name, among " : "there is none", stderr);
  for (int i = 0; i < count; i++) fprintf(stderr, "%s'%s'", i ? ", " : "", SDL_GetAudioDeviceName(i, true));
  fputs("\n", stderr);
}
