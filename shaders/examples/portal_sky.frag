// A sky that fades from the horizon upwards.
uniform vec3 u_low, u_high;

void main() { gl_FragColor = vec4(mix(u_low, u_high, smoothstep(0.0, 0.24, normalize(v_position).y)), 1.0); }
