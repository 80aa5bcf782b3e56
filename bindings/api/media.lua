---@type api.Subject
return {
  title = "Sound and video",
  intro = "[Sound and video](media.md) follow `app.time`, and need ffmpeg. A file is reloaded whenever it is saved.",
  { "app.load_sound(path: string) -> sound: Sound",
    doc = "Reads the sound of any file that ffmpeg reads. The same path gives the same sound." },
  { "input.microphone(name?: string) -> sound: Sound", doc = [[
Returns the default microphone, or the first whose name holds `name`. It can be analysed but not played.
`--microphone FILE` stands in for it. One that is missing gives a warning, and is silent until it appears.]] },
  { class = "Sound", doc = [[
A recording or a microphone. Its analysis is of the 2,048 samples before `app.time`, whatever the volume. It is silent
while the sound is not playing, and at the top level.]] },
  { "Sound:play(options?: PlayOptions)", doc = [[
Starts it in this frame, or at time 0 from the top level. One that is playing starts again.]] },
  { "Sound:stop()", doc = "Stops it." },
  { "Sound:set_volume(volume in 0..16)", doc = "Changes its volume, until the next `play`." },
  { "Sound:duration() -> seconds", doc = "Returns its length, or 0 for a microphone." },
  { "Sound:position() -> seconds?", doc = "Returns where in the sound it is, or `nil` if it is not playing." },
  { "Sound:level() -> level", doc = "Returns the root mean square of the samples. A sine at full scale gives 0.707." },
  { "Sound:spectrum(n in 1..4096 = 32) -> bands: number[]", doc = [[
Returns bands that are evenly spaced in pitch from 20 Hz to 20 kHz. Each runs from 0 at -70 dB to 1 for a sine at full
scale, and falls away smoothly.]] },
  { "Sound:waveform(n in 1..4096 = 512) -> samples: number[]", doc = [[
Returns the latest samples, from -1 to 1, at 44,100 a second. A recording has 2,048 to give and a microphone 512, and
they are repeated to fill a longer list.]] },
  { "Sound:beat() -> happened: boolean", doc = "Returns whether a drum or a note began since the last frame." },
  { "Sound:texture() -> texture: Texture", doc = [[
Returns Shadertoy's 512x2 texture, which stays up to date. Its red channel has the spectrum up to 11 kHz at `v = 0.25`,
and the waveform at `v = 0.75`, with silence at 0.5. An ISF shader's audio input takes it too.]] },
  { "Sound:release()", doc = "Stops it and frees it, unless its texture is in use." },
  { options = "PlayOptions", doc = "How a sound is played.",
    { "from in 0..10000000 = 0", "Where in the sound it starts, in seconds" },
    { "volume in 0..16 = 1", "What its samples are multiplied by" },
    { "loop: boolean = false", "Whether it goes on from its beginning once it has ended" } },
  { "gfx.load_video(path: string, options?: VideoOptions) -> video: Texture", doc = [[
Returns a texture that shows the frame for `app.time`. It reads any video that ffmpeg does, and animated GIF and
WebP. It plays until it is released, or nothing holds it.]] },
  { "input.camera(name?: string) -> camera: Texture", doc = [[
Returns a texture that shows the newest picture of the first camera, or of the first whose name holds `name`.
`--camera FILE` stands in for it. One that is missing gives a warning, and a generated picture that moves.]] },
  { "Texture:duration() -> seconds", doc = "Returns a video's length, or 0 for any other texture." },
  { options = "VideoOptions", includes = "SamplingOptions", doc = "How a video is played.",
    { "flip: boolean = false", "Puts its top row at `v = 0`" },
    { "loop: boolean = true", "`false` keeps its last frame once it has ended" },
    { "sound: boolean = false", "Plays its sound, which `app.load_sound` of the same path can analyse and control" } },
}
