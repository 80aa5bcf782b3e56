// The fragment shader of whatever has a material, when a sketch sets none.
#include "luster/material.glsl"

void main() { gl_FragColor = material_shade(material_surface()); }
