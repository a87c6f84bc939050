-- Runs the manual's set-up for Neovim, and types at it.
--
-- Usage: nvim --clean -l neovim_setup.lua FOLDER MANUAL, where FOLDER/vim is the target `vim`, and `burin` is on the
-- path.

-- A second Neovim takes the keys, since one that is running a script never waits for input.
local editor = vim.fn.jobstart({ vim.v.progpath, '--clean', '--embed', '--headless', '-n' }, { rpc = true })

local function run(code, ...)
  return vim.rpcrequest(editor, 'nvim_exec_lua', code, { ... })
end

local function await(condition)
  local is_met = vim.wait(30000, function()
    return run('return ' .. condition) == true
  end, 20)
  assert(is_met, ('never saw %s, with the line %s'):format(condition, run('return vim.fn.getline(1)')))
end

run('vim.opt.runtimepath:append(...); vim.cmd("runtime! ftdetect/*.vim")', arg[1] .. '/vim')
run(vim.fn.readblob(arg[2]):match('```lua\n(.-)```'))
run('vim.cmd.edit(...)', arg[1] .. '/typed.bpl')
await('#vim.lsp.get_clients({ bufnr = 0 }) == 1')
vim.rpcrequest(editor, 'nvim_input', 'i1 2+`iota5')
await('vim.fn.getline(1) == "1 2+⍳5"')
vim.rpcrequest(editor, 'nvim_input', '<Esc>')
await('#vim.diagnostic.get(0) == 1')
vim.fn.jobstop(editor)
print('The set-up for Neovim types a glyph and shows a diagnostic\n')
