// SDL's own settings for Windows, less all that sound can do without.
#define HAVE_LIBC 1
#include <SDL_config.h>

// This keeps out the table of every function, through which a DLL could replace them.
#define SDL_dynapi_h_
#define SDL_DYNAMIC_API 0

#define SDL_HAPTIC_DISABLED 1
#define SDL_JOYSTICK_DISABLED 1
#define SDL_LEAN_AND_MEAN 1
#define SDL_RENDER_DISABLED 1
#define SDL_SENSOR_DISABLED 1
#undef SDL_AUDIO_DRIVER_DSOUND
#undef SDL_HAPTIC_DINPUT
#undef SDL_HAPTIC_XINPUT
#undef SDL_JOYSTICK_DINPUT
#undef SDL_VIDEO_DRIVER_DUMMY
#undef SDL_VIDEO_DRIVER_WINDOWS
#undef SDL_VIDEO_OPENGL
#undef SDL_VIDEO_OPENGL_EGL
#undef SDL_VIDEO_OPENGL_ES2
#undef SDL_VIDEO_OPENGL_WGL
#undef SDL_VIDEO_VULKAN
