-- The man page.

local PAGE = [[
.TH LUSTER 1 "" "Luster $version" "User Commands"
.SH NAME
luster \- a Lua graphics playground
.SH SYNOPSIS
$synopsis
.SH DESCRIPTION
Luster puts OpenGL behind a Lua API.
Save a script, shader, texture or model, and the running picture changes on the next frame.
$forms
.PP
$files
.SH OPTIONS
$options
.SH KEYS
$keys
.SH EXIT STATUS
0 for success, 1 for a fault in your files or the machine, and 2 for wrong usage.
.SH EXAMPLES
.EX
luster new hello \-\-template 3d
luster hello
luster render hello \-\-seconds 10 \-o hello.mp4
luster examples fireworks
.EE
.SH SEE ALSO
The manual, with the Lua API, starts at
.IP
.nf
$manual
.fi
.PP
Video needs
.BR ffmpeg (1).
]]

---@param text string
---@return string
local function roff(text)
  return (text:gsub("[\\`-]", { ["\\"] = "\\e", ["`"] = "", ["-"] = "\\-" }):gsub("%f[^\0\n][.']", "\\&%0"))
end

---Spells out every sign that roff would drop, restyle or misread.
---@param path string
---@return string
local function literal(path)
  local SIGNS = { ["\\"] = "\\e", ["-"] = "\\-", ["`"] = "\\(ga", ["'"] = "\\(aq", ["~"] = "\\(ti", ["^"] = "\\(ha" }
  return (path:gsub(utf8.charpattern, function(char)
    return SIGNS[char] or #char > 1 and utf8.len(char) and ("\\[u%04X]"):format(utf8.codepoint(char))
  end))
end

---@param term string
---@param rest string?
---@param help string
---@return string
local function entry(term, rest, help)
  return (".TP\n\\fB%s\\fR%s\n%s"):format(roff(term), rest and " " .. roff(rest) or "", roff(help))
end

---@param usage Usage
---@param prefix string
---@return string
return function(usage, prefix)
  local synopsis, forms, options = {}, {}, {}
  for _, form in ipairs(usage.forms) do
    table.insert(synopsis, ".B luster\n" .. roff(form.synopsis))
    table.insert(forms, entry("luster " .. (form.command or "FILES"), nil, form.help))
  end
  for _, group in ipairs(usage.groups) do
    table.insert(options, ".SS For " .. roff(group.heading))
    for _, flag in ipairs(group.flags) do
      table.insert(options, entry((flag.letter and flag.letter .. ", " or "") .. flag.name, flag.value, flag.help))
    end
  end
  return (PAGE:gsub("%$(%a+)", {
    version = usage.version,
    synopsis = table.concat(synopsis, "\n.br\n"),
    forms = table.concat(forms, "\n"),
    files = roff(usage.files),
    options = table.concat(options, "\n"),
    keys = roff(usage.keys),
    manual = literal(prefix .. "/share/doc/luster/README.md"),
  }))
end
