-- Loads the Vim and tree-sitter grammars in real Neovim, and holds one against the other at every byte.
--
-- Usage: nvim --clean -l neovim.lua FOLDER LANGUAGE PROGRAM..., where FOLDER has the targets `vim`, `tree-sitter` and
-- `manifest` in folders of those names, and the compiled parser as LANGUAGE.so. The programs and the examples on the
-- help pages go to FOLDER/LANGUAGE.json with their tokens, for the test of the TextMate grammar.

local folder, name = arg[1], arg[2]
vim.opt.runtimepath:append(folder .. '/vim')
vim.cmd('runtime! ftdetect/*.vim | syntax on | filetype plugin on')
assert(vim.treesitter.language.add(name, { path = ('%s/%s.so'):format(folder, name) }))
for _, query in ipairs({ 'highlights', 'folds' }) do
  vim.treesitter.query.parse(name, vim.fn.readblob(('%s/tree-sitter/%s/queries/%s.scm'):format(folder, name, query)))
end

local function programs()
  local found = vim.tbl_map(vim.fn.readfile, vim.list_slice(arg, 3))
  for _, language in ipairs(vim.json.decode(vim.fn.readblob(folder .. '/manifest/manifest.json')).languages) do
    for _, meaning in ipairs(language.meanings) do
      for block in meaning.help:gmatch('```' .. name .. '(\n.-)```') do
        table.insert(found, vim.iter(block:gmatch('\n      ([^\n]*)')):totable())
      end
    end
  end
  return found
end

local function tree_sitter_token(root, row, column)
  local node = root:descendant_for_range(row, column, row, column + 1)
  if node:named() then
    return node:child_count() == 0 and node:type() or ''
  end
  -- A glyph is the only child of the node that names its category.
  return node:parent():child_count() == 1 and node:parent():type() or 'bracket'
end

local function vim_token(row, column)
  return (vim.fn.synIDattr(vim.fn.synID(row + 1, column + 1, false), 'name'):gsub('^' .. name .. '_', ''))
end

vim.cmd.edit('sample.' .. name)
assert(vim.bo.filetype == name and vim.bo.commentstring:match('^%S+ %%s$'))
local samples = {}
for _, lines in ipairs(programs()) do
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
  local root = vim.treesitter.get_string_parser(table.concat(lines, '\n'), name):parse()[1]:root()
  -- A few examples show a syntax error.
  if not root:has_error() then
    local tokens = {}
    for row, line in ipairs(lines) do
      tokens[row] = {}
      for column = 1, #line do
        local expected, found = tree_sitter_token(root, row - 1, column - 1), vim_token(row - 1, column - 1)
        assert(found == expected, ('byte %d of %s is "%s", not "%s"'):format(column, line, found, expected))
        tokens[row][column] = expected
      end
    end
    table.insert(samples, { lines = lines, tokens = tokens })
  end
end
assert(#samples > 100)
vim.fn.writefile({ vim.json.encode(samples) }, ('%s/%s.json'):format(folder, name))
print(('Vim agrees with tree-sitter on %d programs in %s\n'):format(#samples, name))
