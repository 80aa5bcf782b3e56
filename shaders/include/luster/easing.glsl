// Robert Penner's easing curves. Each takes 0 to 0 and 1 to 1, and clamps its argument to that range.
#pragma once

float luster_quad(float part) { return part * part; }
float luster_cubic(float part) { return part * part * part; }
float luster_quart(float part) { return part * part * part * part; }
float luster_sine(float part) { return 1.0 - cos(part * radians(90.0)); }
float luster_expo(float part) { return part > 0.0 ? exp2(10.0 * (part - 1.0)) : 0.0; }
float luster_circ(float part) { return 1.0 - sqrt(1.0 - part * part); }
float luster_back(float part) { return part * part * (part + 1.70158 * (part - 1.0)); }
float luster_elastic(float part) { return luster_expo(part) * cos((part - 1.0) * radians(360.0) / 0.3); }

// The highest of four arcs, each half as wide as the one after it.
float luster_bounce(float part) {
  vec4 from_peak = 2.75 * (1.0 - part) - vec4(0.0, 1.5, 2.25, 2.625);
  vec4 arcs = vec4(1.0, 0.25, 0.0625, 0.015625) - from_peak * from_peak;
  return max(max(arcs[0], arcs[1]), max(arcs[2], arcs[3]));
}

float ease_in_quad(float part) { return luster_quad(clamp(part, 0.0, 1.0)); }
float ease_out_quad(float part) { return 1.0 - ease_in_quad(1.0 - part); }
float ease_in_out_quad(float part) { return 0.5 * (ease_in_quad(2.0 * part) + ease_out_quad(2.0 * part - 1.0)); }

float ease_in_cubic(float part) { return luster_cubic(clamp(part, 0.0, 1.0)); }
float ease_out_cubic(float part) { return 1.0 - ease_in_cubic(1.0 - part); }
float ease_in_out_cubic(float part) { return 0.5 * (ease_in_cubic(2.0 * part) + ease_out_cubic(2.0 * part - 1.0)); }

float ease_in_quart(float part) { return luster_quart(clamp(part, 0.0, 1.0)); }
float ease_out_quart(float part) { return 1.0 - ease_in_quart(1.0 - part); }
float ease_in_out_quart(float part) { return 0.5 * (ease_in_quart(2.0 * part) + ease_out_quart(2.0 * part - 1.0)); }

float ease_in_sine(float part) { return luster_sine(clamp(part, 0.0, 1.0)); }
float ease_out_sine(float part) { return 1.0 - ease_in_sine(1.0 - part); }
float ease_in_out_sine(float part) { return 0.5 * (ease_in_sine(2.0 * part) + ease_out_sine(2.0 * part - 1.0)); }

float ease_in_expo(float part) { return luster_expo(clamp(part, 0.0, 1.0)); }
float ease_out_expo(float part) { return 1.0 - ease_in_expo(1.0 - part); }
float ease_in_out_expo(float part) { return 0.5 * (ease_in_expo(2.0 * part) + ease_out_expo(2.0 * part - 1.0)); }

float ease_in_circ(float part) { return luster_circ(clamp(part, 0.0, 1.0)); }
float ease_out_circ(float part) { return 1.0 - ease_in_circ(1.0 - part); }
float ease_in_out_circ(float part) { return 0.5 * (ease_in_circ(2.0 * part) + ease_out_circ(2.0 * part - 1.0)); }

float ease_in_back(float part) { return luster_back(clamp(part, 0.0, 1.0)); }
float ease_out_back(float part) { return 1.0 - ease_in_back(1.0 - part); }
float ease_in_out_back(float part) { return 0.5 * (ease_in_back(2.0 * part) + ease_out_back(2.0 * part - 1.0)); }

float ease_in_elastic(float part) { return luster_elastic(clamp(part, 0.0, 1.0)); }
float ease_out_elastic(float part) { return 1.0 - ease_in_elastic(1.0 - part); }
float ease_in_out_elastic(float part) { return 0.5 * (ease_in_elastic(2.0 * part) + ease_out_elastic(2.0 * part - 1.0)); }

float ease_in_bounce(float part) { return luster_bounce(clamp(part, 0.0, 1.0)); }
float ease_out_bounce(float part) { return 1.0 - ease_in_bounce(1.0 - part); }
float ease_in_out_bounce(float part) { return 0.5 * (ease_in_bounce(2.0 * part) + ease_out_bounce(2.0 * part - 1.0)); }
