-- Uses each feature of the language server through Neovim's own client, and checks what becomes of the buffer.
--
-- Usage: nvim --clean --headless -l neovim.lua BURIN FOLDER, where FOLDER is a new one for the files.

local burin, folder = arg[1], arg[2]

local function write(name, lines)
  vim.fn.writefile(lines, vim.fs.joinpath(folder, name))
end

vim.fn.mkdir(folder, 'p')
write('lib.bpl', { '⍝ Doubles its argument.', 'twice←{2×⍵}' })
write('main.bpl', {
  'lib←•load "./lib.bpl"',
  'note←"😀" ⋄ total←⍳10',
  'grid←2 5⍴totl',
  'mean←+/÷≢',
  'bump←{',
  'size←≢⍵   ',
  '      size+1  ×  size-1',
  '}',
  '⎕←note',
  '⎕←mean lib.twice total',
  '⎕←bump grid',
})

-- A second Neovim is the editor, since one that is running a script never waits for keys.
local command = { vim.v.progpath, '--clean', '--embed', '--headless', '-n' }
local editor = vim.fn.jobstart(command, { rpc = true, cwd = folder })

local function run(code, ...)
  return vim.rpcrequest(editor, 'nvim_exec_lua', code, { ... })
end

local function press(keys)
  vim.rpcrequest(editor, 'nvim_input', keys)
end

--- Waits until an expression in the editor has a value.
local function await(expression, expected)
  local found
  local function is_met()
    found = run('return ' .. expression)
    return vim.deep_equal(found, expected)
  end
  if not vim.wait(30000, is_met, 20) then
    error(('%s is %s, not %s'):format(expression, vim.inspect(found), vim.inspect(expected)), 2)
  end
end

local function await_line(number, text)
  await(('vim.fn.getline(%d)'):format(number), text)
end

--- Puts the cursor at the start of some text in a line.
local function point(number, text)
  local column = assert(run('return vim.fn.getline(...)', number):find(text, 1, true))
  run('vim.fn.cursor(...)', number, column)
end

local function act(title)
  run('vim.lsp.buf.code_action({ apply = true, filter = titled(...) })', title)
end

local function assert_same_output()
  run('vim.cmd("silent wall")')
  local ended = vim.system({ burin, 'main.bpl' }, { cwd = folder }):wait()
  assert(ended.stdout == '😀\n9\n3\n', ended.stdout .. ended.stderr)
end

local function step(name, body)
  body()
  io.write('ok  ', name, '\n')
end

run(
  [[
  vim.filetype.add({ extension = { bpl = 'bpl' } })
  vim.lsp.config('burin', { cmd = { ..., 'lsp' }, filetypes = { 'bpl' }, root_dir = vim.fn.getcwd() })
  vim.lsp.enable('burin')
  vim.lsp.on_type_formatting.enable()
  vim.lsp.inlay_hint.enable()
  vim.o.completeopt = 'menuone'
  vim.cmd.edit('main.bpl')

  function each(list, show) return vim.tbl_map(show, list) end
  function titled(start) return function(action) return vim.startswith(action.title, start) end end
  function problems()
    local found = vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })
    return each(found, function(it)
      return it.code .. ' ' .. vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    end)
  end
  function popup_has(text)
    local window = vim.b.lsp_floating_preview
    if not (window and vim.api.nvim_win_is_valid(window)) then return false end
    return table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$'), '\n'):find(text, 1, true) ~= nil
  end
  function listed(list)
    return each(list, function(it) return vim.fs.basename(vim.fn.bufname(it.bufnr)) .. ':' .. it.lnum end)
  end
  ]],
  burin
)

step('a diagnostic, and its fix', function()
  await('problems()', { 'undefined-name totl' })
  await('vim.lsp.get_clients()[1].offset_encoding', 'utf-8')
  point(3, 'totl')
  act('Write')
  await_line(3, 'grid←2 5⍴total')
  await('problems()', {})
  assert_same_output()
end)

step('formatting', function()
  run('vim.lsp.buf.format({ timeout_ms = 30000 })')
  await('vim.fn.getline(6, 7)', { '  size←≢⍵', '  size+1 × size-1' })
end)

step('semantic tokens and inlay hints', function()
  await('each(vim.lsp.semantic_tokens.get_at_pos(0, 3, 0) or {}, function(it) return it.type end)', { 'function' })
  local hints = 'each(vim.lsp.inlay_hint.get({ bufnr = 0 }), function(it) return it.inlay_hint.label end)'
  await(hints, { 'shape [10]', 'shape [2 5]', '(', ')', '(', ')' })
end)

step('hover and signature help', function()
  point(3, '⍴')
  press('K')
  await('popup_has("reshape") and popup_has("float matrix [2 5]")', true)
  point(10, 'total')
  await('vim.b.lsp_floating_preview == nil', true)
  run('vim.lsp.buf.signature_help()')
  await('popup_has("lib.twice Y") and popup_has("Doubles its argument.")', true)
end)

step('highlights, selections and folds', function()
  point(2, 'total')
  run('vim.lsp.buf.document_highlight()')
  await('#vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("nvim.lsp.references"), 0, -1, {})', 3)
  point(7, 'size')
  run('vim.lsp.buf.selection_range(2)')
  await('vim.fn.getregion(vim.fn.getpos("v"), vim.fn.getpos("."))', { 'size+1' })
  press('<Esc>')
  run('vim.wo.foldlevel = 9; vim.wo.foldmethod = "expr"; vim.wo.foldexpr = "v:lua.vim.lsp.foldexpr()"')
  await('each({ 4, 5, 7, 8 }, function(line) return vim.fn.foldlevel(line) end)', { 0, 1, 1, 0 })
end)

step('symbols, references, definition and rename, across files', function()
  run('vim.lsp.buf.document_symbol({ on_list = function(list) symbols = #list.items end })')
  await('symbols', 7)
  run('vim.lsp.buf.workspace_symbol("twi", { on_list = function(list) vim.fn.setqflist({}, " ", list) end })')
  await('listed(vim.fn.getqflist())', { 'lib.bpl:2' })
  point(10, 'twice')
  run('vim.lsp.buf.references(nil, { on_list = function(list) vim.fn.setqflist({}, " ", list) end })')
  await('listed(vim.fn.getqflist())', { 'lib.bpl:2', 'main.bpl:10' })
  run('vim.lsp.buf.rename("double")')
  await_line(10, '⎕←mean lib.double total')
  assert_same_output()
  point(10, 'double')
  run('vim.lsp.buf.definition()')
  await('vim.fn.expand("%:t") .. " " .. vim.fn.getline(".")', 'lib.bpl double←{2×⍵}')
end)

step('a loaded file changes on disk', function()
  run('vim.cmd.bwipeout(); vim.cmd.edit("main.bpl")')
  write('lib.bpl', { 'other←1' })
  await('problems()', { 'missing-key .double' })
  write('lib.bpl', { 'double←2×' })
  await('problems()', {})
end)

step('refactorings', function()
  point(4, '÷')
  act('Turn the train')
  await_line(4, 'mean←{(+/⍵)÷≢⍵}')
  point(7, '×')
  act('Make the grouping')
  await_line(7, '  (size + 1) × (size - 1)')
  point(6, 'size')
  act('Inline')
  await_line(6, '  (≢⍵ + 1) × (≢⍵ - 1)')
  point(3, '2 5')
  press('vll')
  await('vim.fn.mode() .. vim.fn.charcol(".")', 'v8')
  act('Extract')
  await('vim.fn.getline(3, 4)', { 'value←2 5', 'grid←value⍴total' })
  press('<Esc>')
  assert_same_output()
end)

step('typing glyphs, and completion', function()
  press('Go`iota5')
  await('vim.fn.getline("$")', '⍳5')
  press('<CR>`rho<CR>')
  await('vim.fn.getline(vim.fn.line("$") - 1)', '⍴')
  local cases = { ['`enumerate'] = '⍳', ['•jso'] = '•json', ['lib.dou'] = 'lib.double', ['+/gri'] = '+/grid' }
  for typed, completed in pairs(cases) do
    press(typed .. '<C-x><C-o>')
    await('vim.fn.getline("$")', completed)
    press('<C-y><Esc>o')
  end
  press('<Esc>')
end)

step('shutdown', function()
  run([[
    local client = vim.lsp.get_clients()[1]
    table.insert(client._on_exit_cbs, function(status) exit_status = status end)
    client:stop()
  ]])
  await('exit_status', 0)
end)

vim.fn.jobstop(editor)
