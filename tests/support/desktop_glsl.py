"""GLSL that only the desktop takes. Each case's `ok()` holds by the arithmetic of the specification."""

# Each is the text of a fragment shader, less its version and its main.
CONVERTED = {
    "operators": "bool ok() { float x = 3.0; vec2 v = vec2(1, 2) * 2 + ivec2(1); return x / 2 == 1.5 && 7 / 2 == 3 "
                 "&& 7 / 2 * x == 9 && v == vec2(3, 5) && (mat2(1) * 2)[1][1] == 2 && x > 2 && -1 + x == 2; }",
    "assignments": "bool ok() { float a = 1, b = 2, c; c = 3; c += 1; c /= 8; vec3 v = ivec3(1, 2, 3); v.x *= 2; "
                   "v[1] -= 1; for (float i = 0; i < 3; i += 1) a++; return a + b + c == 6.5 && v == vec3(2, 1, 3); }",
    "unsigned": "bool ok() { uint h = 7; h *= 3; h = h ^ 1; h >>= 1; switch (h) { case 10: return h + 0.5 == 10.5 "
                "&& max(h, 12) == 12; } return false; }",
    "calls": "float half_of(float x) { return x / 2; } int pick(int x) { return 1; } int pick(float x) { return 2; } "
             "float one() { return 1; } float later(vec2 v); "
             "bool ok() { return half_of(3) == 1.5 && pick(1) == 1 && pick(1.0) == 2 && one() / 2 == 0.5 "
             "&& later(ivec2(1, 2)) == 1.5; } float later(vec2 v) { return (v.x + v.y) / 2; }",
    "built-ins": "bool ok() { float x = 0.25 + 0 * gl_FragCoord.x; return clamp(x, 0, 1) == x && max(x, 1) == 1 "
                 "&& max(3, 2) / 2 == 1 && abs(-3) / 2 == 1 && mix(0, 4, x) == 1 && mod(7, 4) == 3 && step(1, x) == 0 "
                 "&& abs(pow(2, 3) - 8) < 1e-3 && floor(3) / 2 == 1.5 && dot(vec2(1), ivec2(1, 2)) == 3 "
                 "&& mix(ivec2(1), ivec2(7), bvec2(x > 0, x < 0)) / 2 == ivec2(3, 0) "
                 "&& min(vec2(5), 2) == vec2(2) && smoothstep(0, 1, 1) == 1 && length(ivec2(0, 2)) > 1.99; }",
    "choices": "struct Hit { float d; int id; }; Hit nearer(Hit a, Hit b) { return a.d < b.d ? a : b; } "
               "bool ok() { float x = gl_FragCoord.x > 0 ? 1 : 2.5; return x / 2 == 0.5 "
               "&& nearer(Hit(2, 7), Hit(1, 9)).id == 9; }",
    "arrays": "const float W[3] = float[](1, 2, 3); struct S { vec2 p; float w[2]; }; "
              "bool ok() { float a[] = {1, 2.5, 3,}; S s = {{1, 2}, {3, 4}}; mat2 m = {{1, 2}, {3, 4}}; vec3 v; "
              "return W[2] / 2 == 1.5 && a.length() / 2 == 1 && a[0] / 2 == 0.5 && s.w[0] / s.p.y == 1.5 "
              "&& m[1].x == 3 && v.length() == 3; }",
    "globals": "uniform float unset; float twice(float x) { return 2 * x; } "
               "float a = unset + 3, b = twice(a), c = 1; float list[] = float[](a, b); const int N = 2, M = N + 1; "
               "vec2 grid[M]; bool ok() { const float d = b + 1; return a == 3 && b == 6 && c == 1 && list[1] == 6 "
               "&& d == 7 && grid.length() == 3; }",
    "initialisers": "const float PI = 3.14159265; struct L { vec2 at; float w; }; uniform float a = 1 / 2 + 2 * PI; "
                    "uniform vec3 b = normalize(vec3(0, -3, 4)), c = vec3(2); uniform int n[] = int[](4, 5); "
                    "uniform mat2 m = mat2(3); uniform bool on = true; uniform L lamp = L(vec2(1, 2), 3); "
                    "bool ok() { return abs(a - 6.2831853) < 1e-5 && distance(b, vec3(0, -0.6, 0.8)) < 1e-5 "
                    "&& c == vec3(2) && n[1] == 5 && m == mat2(3, 0, 0, 3) && on && lamp.at.y + lamp.w == 5; }",
    "functions": "const vec2 C = vec2(2, 3); uniform float a = pow(C.x, 3) + min(C.y, 1), b = mix(2, 4, 0.5); "
                 "uniform uint most = 0u - 1u; bool ok() { for (const int n = 3, m = 2; n < m;) return false; "
                 "return abs(a - 9) < 1e-5 && b == 3 && most == 0xFFFFFFFFu; }",
    "bits": "bool ok() { int z = int(gl_FragCoord.x < 0); uint x = 0xF0u + uint(z); int e; "
            "float f = frexp(12.0 + z, e); "
            "return bitCount(x) == 4 && findMSB(x) == 7 && findLSB(x) == 4 && findMSB(z) == -1 && findMSB(z - 5) == 2 "
            "&& bitfieldExtract(x, 3, 3) == 6u && bitfieldExtract(int(x), 3, 3) == -2 "
            "&& bitfieldInsert(x, 5u, 0, 3) == 0xF5u && bitfieldReverse(x) == 0x0F000000u && f == 0.75 && e == 4 "
            "&& abs(ldexp(f, e) - 12) < 1e-4 && fma(f, 4, 1) == 4 && bitCount(uvec2(x, 1)) == ivec2(4, 1) "
            "&& packUnorm4x8(vec4(1, 0, z, 1)) == 0xFF0000FFu && unpackSnorm4x8(0x7F81u + uint(z)).x < -0.99; }",
    "commas": "float total; void add(float x) { total += x; } "
              "bool ok() { total = 0; if (true) add(1), add(2); else add(4), add(8); return total == 3; }",
    "names": "float length = 2, resource = 3, a__b = 4; lowp float small = 1e4; precise float sure = 1; "
             "bool ok() { float x = 3; return length + resource + a__b == 9 && small + sure == 10001 "
             "&& x.xxx == vec3(3); }",
    "places": "#define HERE __LINE__\nbool ok() { return __LINE__ == 4\n\n&& HERE / 2.0 == 3 && __FILE__ == 0; }",
    "conditions": "#define MASK 6\n#define BIT(n) (1 << (n))\n#define HAS(n, MASK) ((MASK) & BIT(n))\n#define NIL() 0\n"
                  "bool ok() { int sum = 0;\n#if HAS(1, MASK) && !NIL()\nsum += 1;\n#else\nsum += 10;\n#endif\n"
                  "#if HAS(BIT(0) - 1, MASK)\nsum += 100;\n#elif HAS(2, BIT(BIT(1)))\nsum += MASK;\n#endif\n"
                  "return sum == 7; }",
    "pastes": "#define ON_A 1\n#define IS(x) ON_##x\n#define MOST(a, b) ((a) + (b))\n#define M MOST\n"
              "#define G(f) f(A)\n#define HAS_M defined(M)\n"
              "#if G(IS) && !IS(B) && M(1, 2) == 3 && HAS_M && defined G && __LINE__ == 9\n"
              "#ifdef GL_core_profile\nbool ok() { return true; }\n#endif\n#endif",
    "guards": "#ifndef __ONCE__\n#define __ONCE__\n#define K 3\nfloat k = K;\n#endif\n"
              "#ifndef __ONCE__\nfloat k = 4;\n#endif\nbool ok() {\n#if defined(__ABSENT) || defined(GL_XYZ_absent)\n"
              "k = 0;\n#endif\nreturn k / 2 == K / 2.0; }",
    "depth": "layout(depth_greater) out float gl_FragDepth; bool ok() { gl_FragDepth = 1; return true; }",
    "slopes": "bool ok() { const float level = dFdx(1.0) + fwidth(2.0); return level == 0; }",
    "unused": "uniform sampler1D spectrum; layout(r32ui) uniform coherent uimage2D[2] scratch; uniform double exact; "
              "bool ok() { return true; }",
    "texture": "uniform sampler2D any_image; bool ok() { vec4 corner = texelFetch(any_image, ivec2(0), 0); "
               "vec2 between = 1.0 / textureSize(any_image, 0); return textureLod(any_image, between / 2, 0) == corner "
               "&& texture(any_image, ivec2(0), 0).a / 2 > 0 && textureGather(any_image, between, 1).w == corner.g; }",
}

# Each is a third line, and a part of the fix that its refusal must give.
REFUSED = {
    "uniform sampler2D t[2]; uniform int i; bool ok() { return texture(t[i], vec2(0)).r == 0; }": "constant index",
    "bool ok() { double d = 1.0; return d > 0.5; }": "use floats",
    "uniform float k = smoothstep(0, 1, 0.5); bool ok() { return k == 0.5; }": "as plain numbers",
    "struct A { int n; }; struct B { A a; }; struct C { B b; }; struct D { C c; }; struct E { D d; }; "
    "bool ok() { return true; }": "flatten",
    "layout(location = 1) out vec4 more[2]; bool ok() { for (int i = 0; i < 2; i++) more[i] = vec4(0); return true; }":
        "write each",
    "uniform sampler1D t; bool ok() { return texture(t, 0.5).r == 0; }": "use a sampler2D",
    "float g[]; bool ok() { g[2] = 1; return g[2] == 1; }": "write the length",
    "uniform sampler1DShadow t; bool ok() { return texture(t, vec3(0)) >= 0; }": "use a sampler2DShadow",
    "bool ok() { return gl_MaxCullDistances > 0; }": "another way",
    "float g[2][2]; bool ok() { return g[0][0] == 0; }": "use one array",
    "bool ok() { return gl_PrimitiveID >= 0; }": "an attribute",
    "struct S { int n; }; int k; S next() { return S(k++); } bool ok() { return (k > 0 ? next() : S(1)).n == 1; }":
        "use 'if'",
    "uniform vec2 v = mat2(1, 2, 3, 4) * vec2(1); bool ok() { return v.x == 4; }": "plain numbers",
    "#if 0x80000001 & 1\nbool ok() { return true; }\n#endif": "32-bit numbers",
    "uniform B { float x; } b[2]; uniform int i; bool ok() { return b[i].x == 0; }":
        "write this another way",
}

BLOCKS = """
    local shader = gfx.new_shader {
      vertex = [[#version 450
        layout(location = 3) in vec4 a_position;
        out Data { vec2 half_way; flat int three; } data;
        layout(location = 5) out float one;
        layout(location = 6) out float none;
        layout(location = 7) out Before { float x; } before;
        void main() {
          data.half_way = vec2(1) / 2; data.three = 3; one = 1; none = 0; before.x = 1;
          gl_Position = u_mvp * a_position;
        }]],
      fragment = [[#version 450
        in Data { vec2 half_way; flat int three; };
        layout(location = 5) in float none; // It is the location that counts.
        layout(location = 6) in float zero;
        layout(location = 7) in After { float x; };
        layout(std140, binding = 2) uniform Light { float power; };
        out vec4 color;
        void main() { color = vec4(power, half_way.x * (three - 1) * none * x, zero, 1); }]] }
    function draw() gfx.shader(shader) gfx.rect(0, 0, app.width, app.height) end
"""
GREEN = (0, 255, 0, 255)


def shader(text):
    return (f"#version 450\nlayout(location = 0) out vec4 color;\n{text}\n"
            "void main() { color = vec4(!ok(), ok(), 0, 1); }\n")
