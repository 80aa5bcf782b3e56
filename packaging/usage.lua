-- Asks the program itself what its command line is.

---@class Flag
---@field name string # with its two dashes
---@field letter string? # with its dash
---@field value string? # how the help names its value
---@field help string
---@field commands table<string, boolean> # those that accept it; "run" is the one with no name
---@field choices string[]? # all that its value can be

---@class Usage
---@field version string
---@field forms { synopsis: string, command: string?, help: string }[]
---@field files string # what FILES means
---@field groups { heading: string, flags: Flag[] }[]
---@field flags Flag[]
---@field keys string
---@field examples string[]

---@alias Ask fun(arguments: string): string

---@param program string
---@return Ask
local function asker(program)
  return function(arguments)
    local pipe = assert(io.popen(("'%s' %s 2>&1"):format(program:gsub("'", [['\'']]), arguments)))
    local answer = pipe:read("a")
    pipe:close()
    return answer
  end
end

-- A live run, a render, a check and so on accept the options under these headings of the help.
local GROUPS = {
  ["running a sketch or a shader"] = { run = true, render = true, check = true, examples = true },
  ["live runs"] = { run = true, examples = true },
  ["`luster render`"] = { render = true, examples = true },
  ["`luster check`"] = { check = true },
  ["`luster new`"] = { new = true },
  ["`luster examples`"] = { examples = true },
  ["any command"] = { run = true, render = true, check = true, new = true, examples = true },
}

-- A word that is not valid makes the program list those that are.
local CHOICES = { ["--dialect"] = "--dialect=", ["--template"] = "new '' --template=" }

---@param ask Ask
---@param arguments string
---@return string[]
local function valid_words(ask, arguments)
  local answer, words = ask(arguments), {}
  for word in assert(answer:match("valid: ([^\n]*)"), answer):gmatch("[^, ]+") do words[#words + 1] = word end
  return words
end

---@param line string
---@param heading string
---@param ask Ask
---@return Flag
local function read_flag(line, heading, ask)
  local name, rest = line:match("(%-%-[%w-]+)(.*)")
  local value = assert(rest, "not an option: " .. line):match("^ (%S+)")
  return {
    name = name,
    letter = line:match("^ +(%-%w),"),
    value = value,
    help = rest:sub(value and #value + 2 or 1):match("^%s*(.*)"),
    commands = assert(GROUPS[heading], "an unknown heading in the help: " .. heading),
    choices = CHOICES[name] and valid_words(ask, CHOICES[name]),
  }
end

---@param program string
---@return Usage
return function(program)
  local ask = asker(program)
  local help = ask("--help")
  local forms, files = help:match("\nUsage:\n(.-\n)\n(.-)\n\n")
  ---@type Usage
  local usage = {
    version = ask("--version"):match("%S+ (%S+)"),
    forms = {}, groups = {}, flags = {},
    files = assert(files, help),
    keys = assert(help:match("\nKeys: (.-)\n*$"), help),
    examples = valid_words(ask, "examples ''"),
  }
  for synopsis, text in forms:gmatch(" +luster (.-)  +(.-)\n") do
    table.insert(usage.forms, { synopsis = synopsis, command = synopsis:match("^%l+"), help = text })
  end
  for heading, lines in help:gmatch("For ([^\n]*):\n(.-\n)\n") do
    local group = { heading = heading, flags = {} }
    table.insert(usage.groups, group)
    for line in lines:gmatch("[^\n]+") do
      local flag = read_flag(line, heading, ask)
      table.insert(group.flags, flag)
      table.insert(usage.flags, flag)
    end
  end
  return usage
end
