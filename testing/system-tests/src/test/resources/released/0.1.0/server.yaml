# Every key of this version. It is only checked, and never run.
server: {id: 7, tag: eu, roles: [gate, login, game, mgr, record]}
debug: false
data_dir: "${FOLDER}/data"
plugins_dir: [plugins-dist]
watch_plugins: false
loop_threads: 2
worker_threads: 4
tick_hertz: 20
quota_per_tick: 50ms
load_smooth_bias: 0.2
stop_timeout: 30s

listeners:
  native:
    transport: tcp
    bind: 127.0.0.1
    port: 15888
    framing: pack
    pack_flag: 777
    codec: protobuf
    trusted_proxies: [127.0.0.0/8]
    proxy_protocol: true
  gate: {port: 15887, framing: be16, codec: json}
  web:
    transport: websocket
    port: 15889
    origins: ["https://game.example"]
    tls: {certificate: "${CERT}", key: "${KEY}"}

limits:
  max_frame_bytes: 65536
  messages_per_second: 100
  requests_in_flight: 64
  request_timeout: 5s
  connections: 10000
  connections_per_address: 64
  idle_timeout: 2m
  max_unread_bytes: 4194304
  mailbox: 50000
  max_fetch_bytes: 1048576
  rooms: 5000
  rooms_per_player: 8
  playbacks: 100
  max_room_message_bytes: 65536

sessions: {resume_window: 90s, resume_pushes: 1024, resume_bytes: 524288, heartbeat: 10s, max_players: 20000}
records: {journal: redis, hold: 20s, max_match_bytes: 67108864, verify: false}

cluster:
  bind: 127.0.0.1
  port: 15890
  address: "127.0.0.1:15890"
  secret: the same on every node
  mgr: ["127.0.0.1:15890"]
  heartbeat: 5s
  tls: {certificate: "${CERT}", key: "${KEY}", trust: "${CERT}"}

log:
  level: info
  levels: {records: debug}
  format: json
  file: "${FOLDER}/node.log"
  max_file_bytes: 10485760
  old_files: 5

plugins:
  auth:
    enabled: true
    guest: {enabled: true}
    password:
      enabled: true
      min_length: 10
      cost: 12
      threads: 1
      queue: 50
      tries: {window: 15m, per_name_and_address: 5, per_name: 50, per_address: 200}
    jwt: # Off, since a node takes only one of secret, public_key and jwks_url.
      enabled: false
      algorithm: RS256
      secret: thirty-two characters, or even more
      public_key: "${CERT}"
      jwks_url: "https://login.example/keys"
      issuer: "https://login.example"
      audience: game
      provider: studio
      leeway: 1m
  codec-json: {max_depth: 32}
  codec-protobuf: {max_depth: 32}
  console: {bind: 127.0.0.1, port: 15880, hosts: [console.example]}
  example-guess: {highest: 1000, round_time: 1m}
  lua:
    script_dir: system-tests/src/test/resources/released/0.1.0/scripts
    exit_on_boot_error: true
    max_run_time: 2s
    max_memory_bytes: 134217728
    gc_warn_bytes: 33554432
    allow: {files: true, native: false, java: false, exit: false, sockets: true}
    settings: {greeting: hello}
    secrets: {shop: a key}
    env: {region: eu}
  matchmaker:
    interval: 500ms
    timeout: 2m
    fill_time: 5s
    window: 50
    window_growth: 12.5
    max_window: 500
    max_tickets: 1000
  recorder:
    sync: true
    max_open_files: 1024
    keep: {age: 7d, max_bytes: 2147483648, check_every: 1h}
    server:
      enabled: true
      bind: 127.0.0.1
      port: 15891
      pack_flag: 1
      max_frame_bytes: 1048576
      max_connections: 16
      max_open_files: 128
  redis:
    enabled: true
    mode: cluster
    addresses: ["127.0.0.1:7000", "127.0.0.1:7001"]
    user: game
    password: a password
    tls: {enabled: true, ca: "${CERT}", keystore: "${FOLDER}/client.p12", keystore_password: another}
    prefix: game
    pool_size: 4
    timeout: 1s
    boot_wait: 10s
    max_waiting: 10000
  store-sqlite: {sync: true, max_waiting: 10000}
