// What the VS Code extension's #iKeyboard gives a shader.
#include "dialects/shadertoy/shadertoy.h"

#define KEYS GLSL_RESERVED_PREFIX "keys"
#define RELEASES GLSL_RESERVED_PREFIX "releases"

// Runs of consecutive JavaScript key codes, under the extension's names and spellings.
static const struct {
  int first;
  const char *names;
} KEY_RUNS[] = {
    {8, "Backspace Tab"},
    {13, "Enter"},
    {16, "Shift Ctrl Alt Pause Caps"},
    {27, "Escape"},
    {32, "Space PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"},
    {45, "Insert Delete"},
    {48, "0 1 2 3 4 5 6 7 8 9"},
    {65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"},
    {96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9"},
    {106, "NumpadMultiply NumpadAdd"},
    {109, "NumpadSubtract NumpadPeriod NumpadDivide F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"},
    {144, "NumLock ScrollLock"},
    {186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"},
    {219, "OpenBracket BackSlash CloseBraket SingleQuote"},
};

void toy_declare_keyboard(Text *header) {
  for (size_t i = 0; i < COUNT_OF(KEY_RUNS); i++) {
    int code = KEY_RUNS[i].first;
    for (const char *name = KEY_RUNS[i].names; *name; name += *name == ' ') {
      int length = (int)strcspn(name, " ");
      // The extension has no Key_Space, so shaders define their own.
      if (code != ' ') text_addf(header, "const int Key_%.*s = %d;\n", length, name, code);
      code++;
      name += length;
    }
  }
  text_add(header,
           "uniform sampler2D " KEYS ", " RELEASES ";\n"
           "bool isKeyDown(int key) { return texelFetch(" KEYS ", ivec2(key, 0), 0).r > 0.5; }\n"
           "bool isKeyPressed(int key) { return texelFetch(" KEYS ", ivec2(key, 1), 0).r > 0.5; }\n"
           "bool isKeyToggled(int key) { return texelFetch(" KEYS ", ivec2(key, 2), 0).r > 0.5; }\n"
           "bool isKeyReleased(int key) { return texelFetch(" RELEASES ", ivec2(key, 0), 0).r > 0.5; }\n");
}

static void add_key_inputs(EffectPass *pass, int releases) {
  ARRAY_PUSH(pass->inputs, (EffectInput){.sampler = string_copy(KEYS), .feed = FEED_KEYBOARD});
  ARRAY_PUSH(pass->inputs,
             (EffectInput){.sampler = string_copy(RELEASES), .feed = FEED_TARGET, .target = releases});
}

// The keyboard texture has no row for releases, so a pass ahead of all others compares frames.
static void add_release_pass(Toy *toy, int releases) {
  EffectSpec *spec = toy->spec;
  spec->targets.items[releases].width = string_copy("256");
  spec->targets.items[releases].height = string_copy("1");
  EffectPass *pass = effect_add_pass(spec, releases, NULL);
  glsl_add_text(pass->fragment,
                "uniform sampler2D " KEYS ", " RELEASES ";\n"
                "void main() {\n"
                "  ivec2 key = ivec2(gl_FragCoord.x, 0);\n"
                "  float held = texelFetch(" KEYS ", key, 0).r;\n"
                "  float pressed = texelFetch(" KEYS ", key + ivec2(0, 1), 0).r;\n"
                "  float was_held = max(pressed, texelFetch(" RELEASES ", key, 0).g);\n"
                "  gl_FragColor = vec4(was_held * (1.0 - held), held, 0.0, 1.0);\n"
                "}\n",
                NULL, 1, NULL, toy->error);
  add_key_inputs(pass, releases);
  EffectPass first = *pass;
  memmove(spec->passes.items + 1, spec->passes.items, (spec->passes.count - 1) * sizeof first);
  spec->passes.items[0] = first;
}

void toy_feed_keyboard(Toy *toy) {
  size_t known = toy->spec->targets.count;
  int releases = toy_target(toy, RELEASES, false);
  add_key_inputs(&ARRAY_LAST(toy->spec->passes), releases);
  if (toy->spec->targets.count > known) add_release_pass(toy, releases);
}
