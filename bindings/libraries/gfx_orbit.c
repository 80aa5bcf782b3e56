#include "base/root.h"
#include "check/check.h"
#include "draw/orbit.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/option_table.h"
#include "render/frame.h"

static const Option OPTIONS[] = {
    {"target", OPTION_VEC3, offsetof(Orbit, target), NULL, 0, 0},
    {"distance", OPTION_NUMBER, offsetof(Orbit, distance), NULL, 1e-6, 1e9},
    {"yaw", OPTION_NUMBER, offsetof(Orbit, yaw), NULL, -1e9, 1e9},
    {"pitch", OPTION_NUMBER, offsetof(Orbit, pitch), NULL, -1e9, 1e9},
    {"fov", OPTION_NUMBER, offsetof(Orbit, fov), NULL, 0.001, 3.14},
    {"near", OPTION_NUMBER, offsetof(Orbit, near), NULL, 1e-6, 1e9},
    {"far", OPTION_NUMBER, offsetof(Orbit, far), NULL, 1e-6, 1e9},
    {0},
};

// Every call starts from the motion that the frame began with, so the frame's input counts once.
static struct {
  OrbitMotion motion, motion_before_frame;
  int frame;
} view;
ROOT_STATE(view, LIFETIME_RUN, NULL)
ROOT_REWOUND(view)

static void follow_mouse(const Orbit *orbit) {
  if (view.frame != frame_now()->number) view.motion_before_frame = view.motion;
  view.frame = frame_now()->number;
  view.motion = view.motion_before_frame;
  orbit_follow_mouse(&view.motion, orbit, &frame_now()->input);
}

static int l_orbit(lua_State *L) {
  args_at_most(L, 1);
  Orbit orbit = DEFAULT_ORBIT;
  arg_options(L, 1, OPTIONS, &orbit);
  if (frame_now()->phase == PHASE_STEP) follow_mouse(&orbit);
  check_orbit();
  Error error;
  if (!orbit_apply(&orbit, &view.motion, &error)) raise_error(L, &error);
  return 0;
}

void gfx_open_orbit(lua_State *L) { library_add(L, "gfx", (luaL_Reg[]){{"orbit", l_orbit}, {0}}); }
