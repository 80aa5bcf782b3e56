---@type api.Subject
return {
  title = "Mouse and keyboard",
  { library = "input", doc = "The mouse, the keyboard and game controllers, as they were at the start of the frame." },
  { "input.mouse() -> x, y", doc = "Returns the pointer's position, in logical units from the top left." },
  { "input.drag() -> dx, dy",
    doc = "Returns how far the pointer moved in this frame with a button held, or while it was captured." },
  { "input.capture(on: boolean)", doc = [[
Hides the pointer and lets it move without end, for mouse look: read `input.drag`. It holds until it is turned off. Esc
frees the pointer until the next click. It is also free while the inspector is open, and while the sketch is paused,
stopped by an error or playing a recording.]] },
  { "input.text() -> text: string", doc = [[
Returns what was typed since the last frame, as UTF-8, with the keyboard's layout and key repeat. Enter and Backspace
are keys, not text. A frame gets at most 63 bytes, and the next gets the rest.]] },
  { "input.scroll() -> dx, dy", doc = "Returns how far the wheel turned in this frame." },
  { "input.down(key: Key) -> held: boolean",
    doc = "Returns whether the key is held. A tap that begins and ends within one frame counts for that frame." },
  { "input.pressed(key: Key) -> happened: boolean", "input.released(key: Key) -> happened: boolean",
    doc = "They return whether the key went down, or came up, since the last frame." },
  { "input.gamepad(control: GamepadAxis|GamepadButton, number in 1..4 = 1) -> state: number|boolean", doc = [[
Returns an axis's position, or whether a button is held. A controller keeps its number while it is plugged in, and one
that is absent gives 0 and `false`. Luster starts to look for controllers after the first call, and knows those that
GLFW has a mapping for.]] },
  { "input.gamepad_pressed(button: GamepadButton, number in 1..4 = 1) -> happened: boolean",
    doc = "Returns whether the button went down since the last frame." },
  { "input.midi(control in 0..127, channel? in 1..16) -> value", doc = [[
Returns where a [MIDI](controllers.md) knob or fader last was, from 0 to 1, on that channel or on any. It is 0 until the
knob moves. Luster starts to listen to every device after the first call.]] },
  { "input.note(number in 0..127, channel? in 1..16) -> velocity", doc = [[
Returns how hard a held MIDI note was struck, from 0 to 1, or 0 if it is up. Middle C is 60. A tap that begins and ends
within one frame counts for that frame.]] },
  { "input.osc(address: string) -> ...: any", doc = [[
Returns the values of the last [OSC](controllers.md#osc) message to that address, or `nil` if there has been none. It
needs `--osc PORT`.]] },
  { words = "GamepadAxis", is = "left_x left_y right_x right_y left_trigger right_trigger", doc = [[
A stick runs from -1 to 1, with y down, and is 0 within a tenth of its middle. A trigger runs from 0 to 1.]] },
  { words = "GamepadButton", doc = "As on an Xbox controller. `connected` is held while it is plugged in.", is = [[
    a b x y left_bumper right_bumper back start guide left_thumb right_thumb up right down left connected]] },
  { words = "Key", doc = "A mouse button or a key. A letter is the key that types it in the current layout. "
    .. "Once a sketch has asked about `\"escape\"`, Esc goes to it and does not quit.", is = [[
    mouse_left mouse_right mouse_middle a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9
    - = [ ] ; ' , . / \ ` space enter tab backspace escape insert delete home end page_up page_down left right up down
    shift ctrl alt super f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12]] },
}
