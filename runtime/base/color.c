#include "base/color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool color_parse(const char *text, float color[4]) {
  size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
  if ((digits != 3 && digits != 4 && digits != 6 && digits != 8) || text[digits + 1]) return false;
  unsigned long bits = strtoul(text + 1, NULL, 16);
  size_t channel_bits = digits < 6 ? 4 : 8, count = digits * 4 / channel_bits;
  unsigned long full = (1UL << channel_bits) - 1;
  color[3] = 1;
  for (size_t i = 0; i < count; i++)
    color[i] = (float)(bits >> (count - 1 - i) * channel_bits & full) / (float)full;
  return true;
}

float color_to_linear(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

float color_from_linear(float linear) {
  return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

// How much of a channel the purest colour of a hue has.
static double pure_channel(double hue, int channel) {
  double sector = 5 - 2 * channel + hue * 3 / M_PI;
  sector -= 6 * floor(sector / 6);
  return 1 - fmin(fmax(fmin(sector, 4 - sector), 0), 1);
}

void color_from_hsv(const double hsv[3], double rgb[3]) {
  for (int i = 0; i < 3; i++) rgb[i] = hsv[2] * (1 - hsv[1] * (1 - pure_channel(hsv[0], i)));
}

void color_from_hsl(const double hsl[3], double rgb[3]) {
  double chroma = hsl[1] * (1 - fabs(2 * hsl[2] - 1));
  for (int i = 0; i < 3; i++) rgb[i] = hsl[2] + chroma * (pure_channel(hsl[0], i) - 0.5);
}

// The matrices are those of Bjorn Ottosson's definition of Oklab.
void color_from_oklch(const double lch[3], double rgb[3]) {
  static const double TO_CONES[3][2] = {
      {0.3963377774, 0.2158037573}, {-0.1055613458, -0.0638541728}, {-0.0894841775, -1.2914855480}};
  static const double TO_LIGHT[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                        {-1.2684380046, 2.6097574011, -0.3413193965},
                                        {-0.0041960863, -0.7034186147, 1.7076147010}};
  double a = lch[1] * cos(lch[2]), b = lch[1] * sin(lch[2]), cones[3];
  for (int i = 0; i < 3; i++) cones[i] = pow(lch[0] + TO_CONES[i][0] * a + TO_CONES[i][1] * b, 3);
  for (int i = 0; i < 3; i++) {
    double light = TO_LIGHT[i][0] * cones[0] + TO_LIGHT[i][1] * cones[1] + TO_LIGHT[i][2] * cones[2];
    rgb[i] = light >= 1 ? 1 : color_from_linear((float)fmax(light, 0));
  }
}
