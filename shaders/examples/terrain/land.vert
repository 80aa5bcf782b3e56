// The grid follows the camera in whole patches, so the land has no end.
#include "world.glsl"

in vec2 a_position;
out vec2 corner;

void main() { corner = a_position + floor(u_eye.xz); }
