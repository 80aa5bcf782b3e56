// The OpenGL driver: starting it, its limits, and the account of its memory.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
  const char *renderer;
  int version, glsl_version; // such as 450
  int max_texture_size, max_volume_size, max_layers;
  int max_samples, texture_units;
  float max_line_width, max_point_size;
  int max_work_groups[3]; // zeros where there is no compute
  // It keeps to WebGL 2, be that the driver or a desktop one that stands in for it. Only runtime/gpu looks.
  bool is_webgl, is_browser, has_rgba16, filters_floats;
} GpuLimits;

// What some driver lacks.
typedef enum {
  FEATURE_COMPUTE,
  FEATURE_GEOMETRY,
  FEATURE_TESSELLATION,
  FEATURE_LOGIC,
  FEATURE_CLIP_DISTANCE,
  FEATURE_MIXED_CONSTANTS, // blend factors of the constant's colour and of its alpha, together
  // Luster can do without the rest.
  FEATURE_RGBA16,           // canvases of that format, for which half floats otherwise stand in
  FEATURE_QUERIES,          // the results of timers, of queries and of command_capture, within a frame
  FEATURE_IGNORING_SAMPLES, // see Pipeline
} Feature;

// Those that a sketch can meet, indexed by Feature and ended by NULL.
extern const char *const FEATURE_NAMES[];

typedef struct {
  const char *renderer; // lasts as long as the context
  int version;          // such as 450
} GpuDriver;

typedef void (*GpuFunction)(void);

// Both need a current context. The first only asks what it is. root_reset undoes the second.
bool gpu_identify(GpuFunction (*loader)(const char *name), GpuDriver *driver, Error *error);
bool gpu_open(GpuFunction (*loader)(const char *name), bool as_webgl, Error *error);
const GpuLimits *gpu_limits(void);
bool gpu_supports(Feature feature);
// Fails with an error that names the feature, which must be one that has no stand-in.
bool gpu_require(Feature feature, Error *error);
// Whether an error's message is a refusal of WebGL's, as opposed to a mistake. Each of those names it.
bool gpu_blames_webgl(const char *message);
// Waits for all drawing so far.
void gpu_finish(void);
// Reports an error that the driver has raised since the last check.
bool gpu_check(Error *error);

void gpu_set_memory_cap(size_t bytes);
size_t gpu_memory_cap(void);
size_t gpu_memory_used(void);
// Called before a request for `bytes` is refused, to free what is not in use. It may delete any object that
// nothing holds, but must not run the script, since a draw or an upload may be under way. May be NULL.
void gpu_set_memory_reclaimer(void (*reclaim)(size_t bytes));
// Refuses an allocation that would pass the cap.
bool gpu_memory_admit(size_t bytes, Error *error);
// How many allocations have been refused so far.
unsigned gpu_memory_refusals(void);
// Sets what one object is charged, keeping the total in step.
void gpu_memory_charge(size_t *account, size_t bytes);
