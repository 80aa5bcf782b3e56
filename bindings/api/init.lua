-- The Lua API as data, one file a subject. `make api` turns it into the reference page, the editor's annotations and
-- api.lock, and tests/project/test_api.py holds it against the running program.
--
-- A parameter, result or option is written `name[?][: type][ in least..[most]][ = default]`. The type is in
-- lua-language-server's notation, and is `number` if left out. `?` or a default makes it optional, and the default
-- is a Lua expression. An entry that mentions `vecN` stands for three: vec2, vec3 and vec4.

---Its list items are the forms of one or more calls, or the members of what one of its keys names:
---  "gfx.rect(x, y, w, h, radius = 0)"   "Texture:get_size() -> width: integer, height: integer"
---  "app.time: number"                   "mat4 * vec4 -> vec4"
---@class api.Entry
---@field [integer] string|api.Member
---@field doc string Markdown.
---@field heading? string Prose alone, under this title.
---@field library? string A global table.
---@field standard? boolean The library is one of Lua's own, and only what Luster adds is described.
---@field class? string A type of object.
---@field alias? string A name for the type in `is`.
---@field words? string A name for the words in `is`, which spaces divide.
---@field is? string
---@field options? string A table that a call takes.
---@field includes? string Another table of options, all of which this one has too.
---@field record? string A table that a call returns.
---@field glsl? string The title of a list of names that shaders can use.

---@alias api.Member [string, string] A declaration, and what it means.

---@class api.Subject
---@field title string
---@field intro? string Markdown.
---@field [integer] api.Entry

---@type api.Subject[]
return {
  (require("bindings.api.conventions")),
  (require("bindings.api.app")),
  (require("bindings.api.input")),
  (require("bindings.api.param")),
  (require("bindings.api.drawing")),
  (require("bindings.api.paths")),
  (require("bindings.api.text")),
  (require("bindings.api.state")),
  (require("bindings.api.matrices")),
  (require("bindings.api.textures")),
  (require("bindings.api.media")),
  (require("bindings.api.shaders")),
  (require("bindings.api.geometry")),
  (require("bindings.api.lighting")),
  (require("bindings.api.particles")),
  (require("bindings.api.values")),
  (require("bindings.api.math")),
}
