-- Completion for bash, zsh and fish.
local completion = {}

---The commands that have a name, and then all of them.
---@param usage Usage
---@return string[], string[]
local function commands_of(usage)
  local named = {}
  for _, form in ipairs(usage.forms) do named[#named + 1] = form.command end
  return named, { "run", table.unpack(named) }
end

---A line for each item of the list for which `write` gives one.
---@generic T
---@param list T[]
---@param write fun(item: T): string?
---@param separator string?
---@return string
local function join(list, write, separator)
  local lines = {}
  for _, item in ipairs(list) do lines[#lines + 1] = write(item) or nil end
  return table.concat(lines, separator or "\n")
end

---@param list string[]
---@return string
local function words(list) return table.concat(list, " ") end

---@param template string
---@param values table<string, string>
---@return string
local function fill(template, values) return (template:gsub("@(%a+)@", values)) end

-- The values that are paths, by the names that the help gives them.
local PATHS = { DIR = "folder", FILE = "file", OUT = "file" }

local BASH = [=[
# Completion of luster for bash.
_luster() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} command=run choices=
  # Bash splits --name=value at the sign.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}
  [[ $word == = ]] && word=
  [[ $COMP_CWORD -gt 1 && " @commands@ " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
  COMPREPLY=()

  # With no reply, bash falls back on the kinds of path that compopt has turned on.
  case $before in
@values@
    *)
      case $command:$word in
@flags@
        examples:*) choices='@examples@' ;;
        new:*) compopt -o dirnames ;;
        *)
          compopt -o default
          if ((COMP_CWORD == 1)); then
            mapfile -t COMPREPLY < <(compgen -W '@commands@' -- "$word")
            ((${#COMPREPLY[@]})) || return 0
            compopt -o filenames
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
            return
          fi
          ;;
      esac
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -F _luster luster
]=]

---@param usage Usage
---@return string
function completion.bash(usage)
  local named, commands = commands_of(usage)
  local actions = { folder = "compopt -o dirnames", file = "compopt -o default" }
  return fill(BASH, {
    commands = words(named),
    examples = words(usage.examples),
    values = join(usage.flags, function(flag)
      local action = flag.choices and ("choices='%s'"):format(words(flag.choices)) or actions[PATHS[flag.value]]
      return flag.value and ("    %s%s) %s ;;"):format(flag.letter and flag.letter .. " | " or "", flag.name,
        action or ":")
    end),
    flags = join(commands, function(command)
      local names = join(usage.flags, function(flag) return flag.commands[command] and flag.name or nil end, " ")
      return ("        %s:-*) choices='%s' ;;"):format(command, names)
    end),
  })
end

local ZSH = [=[
#compdef luster
local command=run
if ((CURRENT > 2)) && [[ " @commands@ " == *" $words[2] "* ]]; then
  command=$words[2]
  shift words
  ((CURRENT--))
fi
case $command in
@cases@
esac
]=]

---@param flag Flag
---@return string
local function zsh_flag(flag)
  local actions = { folder = "_files -/", file = "_files" }
  local action = flag.choices and ("(%s)"):format(words(flag.choices)) or actions[PATHS[flag.value]] or " "
  local help = flag.help:gsub("[%[%]]", "\\%0"):gsub("'", [['\'']])
  local rest = ("[%s]%s"):format(help, flag.value and (":%s:%s"):format(flag.value:gsub(":", "\\:"), action) or "")
  local long = ("'*%s%s%s'"):format(flag.name, flag.value and "=" or "", rest)
  return flag.letter and ("%s '*%s%s%s'"):format(long, flag.letter, flag.value and "+" or "", rest) or long
end

---@param usage Usage
---@return string
function completion.zsh(usage)
  local named, commands = commands_of(usage)
  local operands = {
    run = ([['1: : _alternative "commands:command:(%s)" files:file:_files' '*:file:_files']]):format(words(named)),
    new = "':folder:_files -/'",
    examples = ("':example:(%s)'"):format(words(usage.examples)),
  }
  return fill(ZSH, {
    commands = words(named),
    cases = join(commands, function(command)
      local flags = join(usage.flags, function(flag) return flag.commands[command] and zsh_flag(flag) or nil end,
        " \\\n    ")
      return ("  %s) _arguments \\\n    %s \\\n    %s ;;"):format(command, flags,
        operands[command] or "'*:file:_files'")
    end),
  })
end

local FISH = [=[
# Completion of luster for fish.
function __luster_command_is
    set -l command (commandline -opc)[2]
    contains -- "$command" @commands@; or set command run
    contains -- $command $argv
end
@forms@
complete -c luster -n '__luster_command_is examples' -f -a '@examples@'
complete -c luster -n '__luster_command_is new' -f -a '(__fish_complete_directories)'
@flags@
]=]

---@param text string
---@return string
local function fish_string(text) return ("'%s'"):format(text:gsub("['\\]", "\\%0")) end

---@param usage Usage
---@return string
function completion.fish(usage)
  local named, commands = commands_of(usage)
  local actions = { folder = " -x -a '(__fish_complete_directories)'", file = " -r -F" }
  return fill(FISH, {
    commands = words(named),
    examples = words(usage.examples),
    forms = join(usage.forms, function(form)
      return form.command and ("complete -c luster -n __fish_is_first_arg -a %s -d %s"):format(form.command,
        fish_string(form.help))
    end),
    flags = join(usage.flags, function(flag)
      local accepting = join(commands, function(command) return flag.commands[command] and command or nil end, " ")
      local action = flag.choices and (" -x -a '%s'"):format(words(flag.choices)) or actions[PATHS[flag.value]]
      return ("complete -c luster -n '__luster_command_is %s'%s -l %s%s -d %s"):format(accepting,
        flag.letter and " -s " .. flag.letter:sub(2) or "", flag.name:sub(3), action or flag.value and " -x" or "",
        fish_string(flag.help))
    end),
  })
end

return completion
