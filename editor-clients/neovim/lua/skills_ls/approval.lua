-- Requests made for a model. Only the user's answer here sets `approved`.

local ui = require("skills_ls.ui")

local M = {}

---A result that still needs approval means that the user said no.
---@param operation fun(params: table, callback: skills_ls.Callback)
---@param params table
---@param callback skills_ls.Callback
function M.request(operation, params, callback)
  operation(params, function(err, result)
    if err or result.status ~= "needs-approval" then
      return callback(err, result)
    end
    ui.confirm(result.prompt, "Load", function(agreed)
      if not agreed then
        return callback(nil, result)
      end
      -- If the skill was edited meanwhile, this asks again.
      M.request(operation, vim.tbl_extend("force", params, { approved = result.digest }), callback)
    end)
  end)
end

---Why an activation or a read did not succeed.
---@param result table
---@return string
function M.explain(result)
  if result.status == "needs-approval" then
    return "The user did not allow this skill."
  end
  local near = table.concat(result.error.suggestions, ", ")
  return result.error.message .. (near ~= "" and (" Did you mean %s?"):format(near) or "")
end

return M
