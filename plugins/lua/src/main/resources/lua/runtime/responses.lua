-- Answering later, or having another service answer.
local use = ...
local host, tasks, messages = use "host", use "tasks", use "messages"

local RESPONSE <const> = 1
local ERROR <const> = 7

local responses = {}

-- By "source:session": the tickets of calls whose handlers have given up answering.
local ignored = {}

local function take_ticket()
  local task = tasks.current
  local ticket = task.ticket
  task.ticket, task.session = false, false
  return ticket
end

local function fail(ticket)
  use("failures").send(ticket, 500, "call_failed", "The service gave no answer.")
end

function responses.response(pack)
  if not tasks.current.session then
    error("no session", 2)
  end
  local source, ticket = tasks.current.source, take_ticket()
  local used = false
  return function(ok, ...)
    if ok == "TEST" then
      return not used and ticket ~= false and messages.can_answer(source)
    elseif not ticket then
      return false
    elseif used then
      error("Can't response more than once", 2)
    elseif ok then
      host.reply(ticket, (pack or messages.pack)(...) or "")
    else
      fail(ticket)
    end
    used = true
    return messages.can_answer(source)
  end
end

function responses.ignoreret()
  local task = tasks.current
  if task.ticket and task.session then
    ignored[task.source .. ":" .. task.session] = task.ticket
  end
  take_ticket()
end

function responses.context()
  return tasks.current.session or nil, tasks.current.source or nil
end

local function ticket_of(source, session)
  local task, key = tasks.current, source .. ":" .. session
  if task.ticket and task.source == source and task.session == session then
    return take_ticket()
  end
  local ticket = ignored[key]
  ignored[key] = nil
  return ticket
end

function responses.redirect(address, source, name, session, message)
  local id = name == "response" and RESPONSE or name == "error" and ERROR or messages.protocol_of(name).id
  if id == RESPONSE or id == ERROR then
    local ticket = ticket_of(messages.resolve(address) or 0, session)
    if ticket and id == RESPONSE then
      host.reply(ticket, message or "")
    elseif ticket then
      fail(ticket)
    end
    return ticket and session
  end
  -- A call that is passed on is still this service's to answer, so the answer comes back this way.
  local ticket, awaited = ticket_of(source, session), nil
  if ticket then
    awaited = tasks.new_session()
    tasks.waiting[awaited] = function(ok, bytes)
      host.command(ok and host.REPLY or host.FAIL, ticket, 0, 0, 0, 0, bytes)
    end
  end
  if messages.post(address, id, message, session, source, awaited) then
    return session
  elseif ticket then
    tasks.waiting[awaited] = nil
    fail(ticket)
  end
end

function responses.dispatch_unknown_request(handler)
  local previous = messages.on_unknown
  messages.on_unknown = handler
  return previous
end

return responses
