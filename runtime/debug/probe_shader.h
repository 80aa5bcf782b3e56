// The rewritten programs with which the probe reads one shader. Each is compiled when it is first needed.
#pragma once

#include "debug/probe.h"
#include "glsl/rewrite/probe.h"
#include "render/observer.h"

typedef enum { PROBE_CAPTURE, PROBE_REPLAY, PROBE_VIEW, PROBE_PROGRAMS } ProbeProgram;

typedef struct {
  ProbedSource source;
  uint64_t key;
  int shares;
  GlslReplayer replayer;
  bool writes_storage;
  struct {
    Compiled compiled;
    bool was_compiled;
  } programs[PROBE_PROGRAMS];
} ProbeShader;

// Tells one shader's texts from another's.
uint64_t probe_shader_key(const Compiled *compiled);
// It has one share, which is the caller's.
ProbeShader *probe_shader_new(const Compiled *compiled, bool has_storage);
void probe_shader_let_go(ProbeShader *shader);
// Makes one current, with the draw's uniforms and vertices. NULL if the driver refuses it.
const Compiled *probe_shader_use(ProbeShader *shader, ProbeProgram which, const IssuedDraw *draw);
// Sets as much of a uniform of that program as it has.
void probe_shader_set(const Compiled *compiled, const char *name, const double *numbers, int length);
