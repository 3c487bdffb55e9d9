-- Messages that get no answer, have no handler, or fail.
local use = ...
local host, tasks, messages = use "host", use "tasks", use "messages"

local mishaps = {}

-- Java can't say whether it awaits an answer, so its messages have a ticket but no session.
function mishaps.on_unanswered(task)
  if task.session == 0 then
    host.reply(task.ticket, "")
  else
    messages.log("Maybe forgot response session", task.session, "from", messages.text_of(task.source))
  end
end

function mishaps.on_unknown(session, source, _, _, protocol)
  if tasks.current.ticket then
    error(use("failures").new(404, "no_method", "The service has no handler for the protocol " .. protocol .. "."))
  end
  error(string.format("Unknown request (%s): session %d from %x", protocol, session, source), 0)
end

-- Raises a failed call in skynet's words, at the caller of its caller.
function mishaps.raise(address, failure)
  local _, reason = use("pack").unpack(failure)
  error(reason == "no_service" and "call to invalid address " .. messages.text_of(address) or "call failed", 3)
end

return mishaps
