"""What browsers define and desktop GLSL does not: zeroed variables, clamped indices and division by zero."""

import math

import pytest

from harness import near, render, run, write
from shadertoy_json import from_api, link, tab

pytestmark = pytest.mark.drawing

INF = math.inf
# Each is the declarations, the body of a function that returns a vec2, and that value. `zero` is an int 0 and
# `one` a float 1 that the compiler cannot foresee.
ZEROED = [
    ("#define REPEAT for (float i; i++ < 5.;)", "float n = 0.; REPEAT n++; REPEAT n++; return vec2(n, 0);", (10, 0)),
    ("#define VAR(type, name) type name##_sum", "VAR(vec2, a); a_sum += one; return a_sum;", (1, 1)),
    ("#define T vec2 a, b[2];\n#define G float g, h[3];\nG", "T a += one; b[1] += 2.; g++; h[2]++; "
     "return a + b[1] + g + h[2];", (5, 5)),
    ("#define ADD(name) void name(out vec2 v) { v += 2.; }\nADD(add)", "vec2 v = vec2(7); add(v); return v;", (2, 2)),
    ("struct S { float n; vec2 v[2]; };", "for (S s; s.n < 9.; s.n++) { s.v[1] += one; if (s.n == 2.) return s.v[1]; }"
     "return vec2(-1);", (3, 3)),
    ("", "float a[2], b = (a[0] = 4.) + a[1] + one; return vec2(a[0], b);", (4, 5)),
    ("", "vec2 sum = vec2(0); for (int i = zero; i < 3; i++) { float a[2]; a[1]++; sum += a[1]; } return sum;", (3, 3)),
    ("const int N = 2; struct S { float v[N]; };", "vec2 sum; for (int i = zero; i < 3; i++) if (i < 9)"
     "for (float a[N + 1], n = a[2]; n < 2.; n++) for (S s; s.v[1] < 2.; s.v[1]++) sum += ++a[N];"
     "else sum = vec2(-1); return sum;", (30, 30)),
    ("float f(float x) { if (x < 0.) return 7.; }", "return vec2(f(-one), f(one));", (7, 0)),
    ("struct S { vec2 v[2]; };\nS f(float x) { for (; x < 0.;) return S(vec2[](vec2(7), vec2(7))); }\n"
     "float[2] g(float x) { if (x < 0.) { return float[](7., 7.); } }", "return f(one).v[1] + g(one)[1] + 1.;", (1, 1)),
]
CLAMPED = [
    ("", "float a[] = float[](1., 2., 3.); return vec2(a[zero + 5], a[zero - 2]);", (3, 1)),
    ("const int N = 3; const float A[N] = float[N](1., 2., 3.);", "const int N = 1; "
     "return vec2(A[zero + 9], A[uint(zero) + 9u]);", (3, 3)),
    ("", "vec3 v = vec3(1, 2, 3); v[zero + 7] = 9.; return vec2(v.z, v.yx[zero - 1]);", (9, 2)),
    ("", "mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); m[zero - 1][zero + 3] += 4.;"
     "return vec2(m[zero + 2][zero + 9], m[0].z);", (6, 7)),
    ("#define AT(list, i) (list)[i]", "float a[2]; AT(a, zero + 4) = 5.; return vec2(AT(a, zero - 1), a[1]);", (0, 5)),
    ("struct S { int k[2]; };", "S s[2]; s[1].k[1] = 7; int i = zero + 3; float a[] = float[](1., 2.);"
     "float x = a[s[i++].k[i++]]; s[0].k[i++] += 1; return vec2(x, i + s[0].k[1]);", (2, 7)),
    ("int calls; vec3 f() { calls++; return vec3(1, 2, 3); } vec2 f(int n) { return vec2(4, 5); }",
     "float x = f()[zero + 8] + f(1)[zero + 8]; return vec2(x, calls);", (8, 1)),
    ("", "vec3 v = vec3(1, 2, 3); return vec2((v * 2.)[zero + 3], max(v, 0.)[zero + 3] + float[](1., 2.)[zero + 2]);",
     (6, 5)),
    ("vec4 v = vec4(1, 2, 3, 4);", "float x; for (vec2 v = vec2(5, 6); x < 1.;) x = v[zero + 3]; "
     "{ vec3 v; } return vec2(x, v[zero + 3]);", (6, 4)),
    ("const int N = 2; void skip(inout int i) { i += 5; }", "float a[] = float[](1., 2.); vec2 s;"
     "for (int i = 0; i < N; i++) s.x += a[i]; for (int i = 0; i <= N; ++i) s.x += a[i];"
     "for (int i = 0; i < N; i++) { skip(i); s.y += a[i]; } for (int i = -1; i < N; i++) s.y += a[i];"
     "const int M = 40; for (int i = 0; i < M; i++) { const int M = 1; s.y += a[i]; } return s;", (8, 85)),
    ("const int I = 1; const vec2 V = vec2(1, 2); const float K = V[I] / V[I - 1];",
     "float a[int(V[I])]; switch (zero + 2) { case ivec2(1, 2)[I]: return vec2(K, a.length()); } return V;", (2, 2)),
]
INFINITE = [
    ("float over(float x, float k) { return x / k; }", "return vec2(over(one, 0.), over(-one, 0.));", (INF, -INF)),
    ("#define K 0.", "vec2 v = vec2(one, -one); v /= K; return v;", (INF, -INF)),
    ("const vec2 K = vec2(0, 4);", "return one / K;", (INF, 0.25)),
    ("", "float least = 9., most = 0.; for (int i = 0; i < 3; i++) { least = min(least, one / float(i)); "
     "most = max(most, one / float(i)); } return vec2(least, most);", (0.5, INF)),
    ("", "float k = 0.; return vec2(one / -k, one / (one - 1.));", (-INF, INF)),
    ("float edge(float x, float blur) { return smoothstep(.5 - blur, .5 + blur, x); }",
     "return vec2(edge(one, 0.), edge(-one, 0.));", (1, 0)),
    ("", "int n = 2; return vec2((zero + 7) / n, 7. * one / 2. / 2.);", (3, 1.75)),
]
MACROS = [
    ("float x = 2.;\n#define x (x + 1.)\n#define abs(v) abs(v * 2.)", "return vec2(x, abs(abs(-1.)));", (3, 4)),
    ("#define F(a) a * G\n#define G(a) F(a)\n#define ID(a) a\n#define NONE\nfloat G = 5.;",
     "return vec2(F(2.)(3.), ID(ID(1.)) NONE -NONE-1.);", (30, 2)),
    ("#define JOIN(a, b, c) a##b##c\n#define N 1\nfloat N2 = 4., ac = 5.;", "return vec2(JOIN(N, 2, ), JOIN(a, , c));",
     (4, 5)),
    ("#define K 1.\nfloat k = K;\n#undef K\n#define K 2.", "return vec2(k, K);", (1, 2)),
    ("#define TWO 2.\n#ifdef GL_NO_such_extension\n#define K 1.\n#else\n#define K TWO\n#endif\n#define V vec2 v;",
     "V v += K; return vec2(v[zero + 5], TWO);", (2, 2)),
]


def check_values(folder, cases):
    """Draws each case into a float canvas, all in one run."""
    for i, (declarations, body, _) in enumerate(cases):
        write(folder, {f"{i}.glsl": f"{declarations}\nvec2 value(int zero, float one) {{ {body} }}\n"
                       "out vec4 colour; uniform float u_one; // = 1\n"
                       "void main() { colour = vec4(value(int(u_one) - 1, u_one), 0, 1); }"})
    write(folder, {"main.lua": f"""
        local canvas = gfx.new_canvas(1, 1, {{ format = "rgba32f" }})
        for i = 0, {len(cases) - 1} do
          gfx.canvas(canvas) gfx.blend("none") gfx.shader(gfx.load_shader(i .. ".glsl")) gfx.rect(0, 0, 1, 1)
          gfx.canvas()
          print(canvas:get_pixel(0, 0))
        end"""})
    lines = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder).stdout.splitlines()
    assert [tuple(map(float, line.split()[:2])) for line in lines] == [expected for *_, expected in cases]


@pytest.mark.parametrize("cases", [ZEROED, CLAMPED, INFINITE, MACROS], ids=["zero", "index", "division", "macros"])
def test_values_are_those_of_a_browser(tmp_path, cases):
    check_values(tmp_path, cases)


def test_a_vertex_shader_is_guarded_too(tmp_path):
    write(tmp_path, {"a.frag": "void main() { gl_FragColor = v_color; }", "a.vert": """
        void main() {
          float k = 0., a[] = float[](.2, .4);
          v_color = vec4(a[gl_VertexID - 99], a[gl_VertexID + 2], min(a_position.w / k, .6), 1);
          gl_Position = u_mvp * a_position;
        }"""})
    assert near(render("a.frag", "a.vert", "--size", "8x8", cwd=tmp_path).getpixel((4, 4)), (51, 102, 153))


@pytest.mark.parametrize("line, words", [
    ("c = vec4(p / vec3(iTime), 1);", "arithmetic"),
    ("c = vec4(p[iTime]);", "integer"),
    ("c = SUM(c, missing);", "missing"),
    ("c = SUM(c);", "SUM"),
])
def test_errors_keep_their_line_and_the_users_words(tmp_path, line, words):
    write(tmp_path, {"a.glsl": "#define SUM(a, b) \\\n a + b\nvoid mainImage(out vec4 c, vec2 p) {\n"
                               f"c = SUM(c,\nc / p[iFrame]);\n{line}\n}}"})
    log = run("render", "a.glsl", "-o", "out.png", cwd=tmp_path, status=1).stderr
    assert log.startswith("a.glsl:6: error: ") and words in log and "luster_" not in log, log


@pytest.mark.parametrize("name, declaration", [("a.json", ""), ("a.json", "uniform float iChannelTime[4];"),
                                               ("a.glsl", "")])
def test_an_empty_channel_has_no_size_and_no_time(tmp_path, name, declaration):
    empty = "texture(iChannel0, p).r + " * (name == "a.json") + "length(iChannelResolution[0]) + iChannelTime[0]"
    filled = "iTime" if declaration else "iChannelTime[1]"
    code = (f"{declaration}\nvoid mainImage(out vec4 c, vec2 p) {{ c = vec4(.2 + {empty}, {filled} * .4, "
            "iChannelResolution[1].z * .6, texture(iChannel1, p).a); }")
    write(tmp_path, {"a.glsl": code, "a.json": from_api(tab("image", code, link("music", channel=1)))})
    picture = render(name, "--size", "8x8", "--fps", "1", "--frame", "1", cwd=tmp_path)
    assert near(picture.getpixel((0, 0)), (51, 102, 153))
