---@type api.Subject
return {
  title = "Mouse and keyboard",
  { library = "input", doc = "The mouse and the keyboard, as they were at the start of the frame." },
  { "input.mouse() -> x, y", doc = "Returns the pointer's position, in logical units from the top left." },
  { "input.drag() -> dx, dy", doc = "Returns how far the pointer moved in this frame with a button held." },
  { "input.scroll() -> dx, dy", doc = "Returns how far the wheel turned in this frame." },
  { "input.down(key: Key) -> held: boolean",
    doc = "Returns whether the key is held. A tap that begins and ends within one frame counts for that frame." },
  { "input.pressed(key: Key) -> happened: boolean", "input.released(key: Key) -> happened: boolean",
    doc = "They return whether the key went down, or came up, since the last frame." },
  { words = "Key", doc = "A mouse button or a key. A letter is the key that types it in the current layout. "
    .. "Once a sketch has asked about `\"escape\"`, Esc goes to it and does not quit.", is = [[
    mouse_left mouse_right mouse_middle a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9
    - = [ ] ; ' , . / \ ` space enter tab backspace escape insert delete home end page_up page_down left right up down
    shift ctrl alt super f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12]] },
}
