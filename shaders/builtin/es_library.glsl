// The functions of desktop GLSL that GLSL ES 3.00 lacks. A definition's later lines are indented. One with
// the generic types is written out for each size, and may use only the earlier ones of its own name.
genF luster_fma(genF a, genF b, genF c) { return a * b + c; }
genU luster_select(genU a, genU b, genB which) { return a + (b - a) * genU(which); }
genI luster_select(genI a, genI b, genB which) { return a + (b - a) * genI(which); }
genB luster_select(genB a, genB b, genB which) { return genB(luster_select(genI(a), genI(b), which)); }
genF luster_dFdxFine(genF x) { return dFdx(x); }
genF luster_dFdyFine(genF x) { return dFdy(x); }
genF luster_fwidthFine(genF x) { return fwidth(x); }
genF luster_dFdxCoarse(genF x) { return dFdx(x); }
genF luster_dFdyCoarse(genF x) { return dFdy(x); }
genF luster_fwidthCoarse(genF x) { return fwidth(x); }
genF luster_ldexp(genF x, genI exponent) {
  return x * exp2(genF(exponent / 2)) * exp2(genF(exponent - exponent / 2)); }
genF luster_frexp(genF x, out genI exponent) {
  genU bits = floatBitsToUint(x);
  exponent = (genI(bits >> 23 & 255u) - 126) * genI(abs(sign(x)));
  return uintBitsToFloat(bits & 0x807FFFFFu | 0x3F000000u) * abs(sign(x)); }
genI luster_bitCount(genU x) {
  genU count = genU(0);
  for (int i = 0; i < 32; i++) count += x >> i & 1u;
  return genI(count); }
genI luster_bitCount(genI x) { return luster_bitCount(genU(x)); }
genI luster_findMSB(genU x) {
  genI found = genI(-1);
  for (int i = 0; i < 32; i++) found += genI(min(x >> i, 1u));
  return found; }
genI luster_findMSB(genI x) { return luster_findMSB(genU(x ^ x >> 31)); }
genI luster_findLSB(genU x) {
  genI found = genI(-1);
  for (int i = 0; i < 32; i++) found += genI(min((x & ~x + 1u) >> i, 1u));
  return found; }
genI luster_findLSB(genI x) { return luster_findLSB(genU(x)); }
genU luster_bitfieldReverse(genU x) {
  genU reversed = genU(0);
  for (int i = 0; i < 32; i++) reversed = reversed << 1 | x >> i & 1u;
  return reversed; }
genI luster_bitfieldReverse(genI x) { return genI(luster_bitfieldReverse(genU(x))); }
genU luster_bitfieldExtract(genU x, int at, int bits) { return bits == 0 ? genU(0) : x << 32 - at - bits >> 32 - bits; }
genI luster_bitfieldExtract(genI x, int at, int bits) { return bits == 0 ? genI(0) : x << 32 - at - bits >> 32 - bits; }
genU luster_bitfieldInsert(genU x, genU part, int at, int bits) {
  uint mask = bits == 0 ? 0u : ~0u >> 32 - bits << at;
  return x & ~mask | part << at & mask; }
genI luster_bitfieldInsert(genI x, genI part, int at, int bits) {
  return genI(luster_bitfieldInsert(genU(x), genU(part), at, bits)); }
uint luster_packUnorm4x8(vec4 v) {
  uvec4 bytes = uvec4(round(clamp(v, 0.0, 1.0) * 255.0)) << uvec4(0, 8, 16, 24);
  return bytes.x | bytes.y | bytes.z | bytes.w; }
uint luster_packSnorm4x8(vec4 v) {
  uvec4 bytes = (uvec4(ivec4(round(clamp(v, -1.0, 1.0) * 127.0))) & 255u) << uvec4(0, 8, 16, 24);
  return bytes.x | bytes.y | bytes.z | bytes.w; }
vec4 luster_unpackUnorm4x8(uint x) { return vec4(uvec4(x) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }
vec4 luster_unpackSnorm4x8(uint x) { return max(vec4(ivec4(x) << ivec4(24, 16, 8, 0) >> 24) / 127.0, -1.0); }
vec4 luster_textureGather(sampler2D image, vec2 uv, int channel) {
  vec2 size = vec2(textureSize(image, 0)), low = (floor(uv * size - 0.5) + 0.5) / size, high = low + 1.0 / size;
  return vec4(textureLod(image, vec2(low.x, high.y), 0.0)[channel], textureLod(image, high, 0.0)[channel],
              textureLod(image, vec2(high.x, low.y), 0.0)[channel], textureLod(image, low, 0.0)[channel]); }
vec4 luster_textureGather(sampler2D image, vec2 uv) { return luster_textureGather(image, uv, 0); }
