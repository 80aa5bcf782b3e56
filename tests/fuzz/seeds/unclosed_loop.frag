// A save in the middle of typing ends inside a loop's head.
out vec4 colour;
void main() { for (int i =
