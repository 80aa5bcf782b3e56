// Carries each particle along curl noise. Change it and save: the particles stay where they are.
uniform float swirl; // = 210 [60, 600]
uniform float pace; // = 110 [0, 300]

// Each starts at one of 500 springs, so together they draw the flow's threads.
if (age == 0.0) {
  vec2 spring = hash21(floor(seed * 500.0));
  position.xy = (spring - 0.5) * vec2(1150, 330) - vec2(100, 25) + (hash21(seed) - 0.5) * 9.0 * pow(spring.x, 4.0);
  color.rgb = oklch(0.72, 0.16, 1.9 - 5.2 * spring.y);
}
velocity.xy = pace * (curl_noise(position.xy / swirl, 0.02 * u_time) + vec2(0.45, 0.0));
