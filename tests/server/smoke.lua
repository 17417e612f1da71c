-- Run by test_neovim.py, after the lines that docs/reference/server.md gives for init.lua.
local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), "gave up waiting for " .. what)
end

local function has_hint(label)
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(each)
    return each.inlay_hint.label == label
  end)
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

vim.cmd.edit(vim.fn.fnameescape(arg[1]))
wait_for("the first answer", function() return has_hint("⇒ unknown") end)

local typed = "fact f1: Smart(dave) ∧ Smrat(erin)"
vim.api.nvim_buf_set_lines(0, 4, 4, true, { typed })
wait_for("the mistake", function() return #vim.diagnostic.get(0, { severity = "ERROR" }) == 1 end)
local mistake = vim.diagnostic.get(0, { severity = "ERROR" })[1]
assert(typed:sub(mistake.col + 1, mistake.end_col) == "Smrat", vim.inspect(mistake))

vim.api.nvim_win_set_cursor(0, { 5, mistake.col })
act("Change to `Smart`")
wait_for("the new answer", function() return has_hint("⇒ true") end)

vim.fn.search("^query")
act("Write a plan for `q1`")
wait_for("the plan", function() return vim.fn.search("^plan", "n") > 0 end)
vim.cmd.write()

wait_for("the answer again", function()
  local params = { uri = vim.uri_from_bufnr(0) }
  return vim.lsp.get_clients()[1]:request_sync("logic/check", params, 120000).result.state == "done"
end)
act("Show proof")
wait_for("the proof", function() return vim.api.nvim_get_current_line() == "q1: true" end)
