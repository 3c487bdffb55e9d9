script_dir: scripts
max_run_time: 5s # of one callback
max_memory: 268435456 # bytes, of one service or room
gc_warn_size: 67108864 # bytes; a larger VM is logged every 30 s
allow: {files: false, native: false, java: false, exit: false, sockets: false}
settings: {} # tactus.settings; recorded with each match
secrets: {} # tactus.secret(name), for services only
env: {} # skynet.getenv(name)
