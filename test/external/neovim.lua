-- Edits the files of neovim.e2e.ts with Neovim's own client, and writes down what Neovim then has.
local seen = {}

local function wait(what, holds)
  assert(vim.wait(60000, holds, 10), "waited in vain for " .. what)
end

local function open(name)
  vim.cmd.edit(name)
  wait("the server to attach to " .. name, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "spirant" }) > 0
  end)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, 60000)))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

local function problems(count, buffer)
  wait(count .. " diagnostics", function()
    return #vim.diagnostic.get(buffer or 0) == count
  end)
  return vim.tbl_map(function(each)
    local marked = vim.api.nvim_buf_get_text(each.bufnr, each.lnum, each.col, each.end_lnum, each.end_col, {})
    return marked[1] .. ": " .. each.message
  end, vim.diagnostic.get(buffer or 0))
end

local function labels()
  return vim.tbl_map(function(item)
    return item.label
  end, ask("textDocument/completion").items)
end

local function token_at(pattern)
  go_to(pattern)
  wait("a token at " .. pattern, function()
    -- Those of the text before the last edit stay for a while, and start elsewhere.
    local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
    return token ~= nil and token.start_col == vim.fn.col(".") - 1
  end)
  return vim.lsp.semantic_tokens.get_at_pos()[1].type
end

local function edit()
  open("lit.frag")
  local shader = vim.api.nvim_get_current_buf()
  seen.slip = problems(1)
  go_to("colour")
  vim.lsp.buf.code_action({ apply = true })
  problems(0)
  seen.mended = vim.api.nvim_get_current_line()

  go_to("range")
  seen.hover = ask("textDocument/hover").contents.value
  seen.completion = labels()
  go_to("2\\.0")
  seen.signature = ask("textDocument/signatureHelp")
  seen.tokens = { token_at("fade"), token_at("range"), token_at("float unused") }
  seen.symbols = vim.tbl_map(function(symbol)
    return symbol.name
  end, ask("textDocument/documentSymbol"))
  seen.output = ask("spirant/output", { to = "wgsl" }).text

  go_to("fade")
  seen.references = #ask("textDocument/references", { context = { includeDeclaration = true } })
  vim.lsp.buf.definition()
  wait("the jump", function()
    return vim.fn.expand("%:t") == "light.glsl"
  end)
  seen.definition = vim.api.nvim_get_current_line()

  -- The header needs its shader's macro, and the shader sees the header's unsaved text.
  open("lib/light.glsl")
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { "float broken = COUNT + missing;" })
  seen.header = problems(1)
  seen.includer = problems(1, shader)
  vim.api.nvim_buf_set_lines(0, -2, -1, true, {})
  problems(0, shader)

  go_to("fade")
  vim.lsp.buf.rename("falloff")
  wait("the rename", function()
    return vim.api.nvim_get_current_line():find("falloff") ~= nil
  end)
  vim.cmd("silent wall")

  open("post/blur.hlsl")
  seen.target = problems(1)
  open("sky.wgsl")
  seen.wgsl = problems(2)
end

local ok, message = xpcall(edit, debug.traceback)
seen.failure = not ok and message or nil
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("qall!")
