// A save in the middle of typing ends inside a declaration.
out vec4 colour;
void main() { colour = vec4(1.0); }
in Block { vec2 uv;
