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
