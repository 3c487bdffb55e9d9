std = "lua54"
max_line_length = 120
exclude_files = { "**/target/**", "**/node_modules/**" }

-- What a service is given, and what its loader is.
read_globals = {
  "SERVICE_NAME", "SERVICE_PATH",
  "script_dir", "component", "server_id", "server_tag", "config", "tick_interval",
}

-- The runtime mends the standard library.
files["plugins/lua/src/main/resources/lua/runtime"] = { ignore = { "122" } }

-- Redis runs these, and the store's reads and writes each follow store-bucket.lua in one script.
local in_redis = "plugins/redis/src/main/resources/dev/tactus/redis/"
files[in_redis] = { std = "lua51", read_globals = { "redis", "cmsgpack", "KEYS", "ARGV" } }
files[in_redis .. "store-bucket.lua"] = { ignore = { "211" } }
for _, part in ipairs({ "store-read.lua", "store-write.lua" }) do
  files[in_redis .. part] = {
    globals = { "operations" },
    read_globals = {
      "NEVER", "append", "base", "boards_of", "call", "counter", "decimal", "delete_receipt", "delete_value",
      "entrant", "groups_of", "json_of", "live_keys", "names_after", "operation", "parse_due", "put_receipt",
      "put_score", "put_value", "receipt", "score_of", "stamp", "take", "taken",
      "answer", "count_write", "ignore_maxmemory", "use_memory_reserve",
    },
  }
end
