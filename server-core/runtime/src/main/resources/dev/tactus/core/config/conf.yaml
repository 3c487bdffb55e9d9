# The default of every key. The thread counts come from the number of cores.
server: {id: 1, tag: dev, roles: [gate, login, game, mgr, record]}
debug: false
data_dir: data
plugins_dir: [plugins-dist]
watch_plugins: true
tick_hertz: 10
quota_per_tick: 100ms
load_smooth_bias: 0.1
stop_timeout: 20s
listeners:
  tcp: {transport: tcp, port: 15888}
  web: {transport: websocket, port: 15889}
  udp: {transport: udp}
  webtransport: {transport: webtransport}
limits:
  max_frame_bytes: 262144
  messages_per_second: 200
  requests_in_flight: 256
  request_timeout: 10s
  connections: 100000
  connections_per_address: 256
  idle_timeout: 60s
  login_timeout: 30s
  max_unread_bytes: 8388608
  max_buffered_bytes: 0
  download_bytes_per_second: 268435456
  mailbox: 100000
  max_fetch_bytes: 8388608
  rooms: 100000
  rooms_per_player: 256
  playbacks: 500
  max_room_message_bytes: 262144
sessions: {resume_window: 60s, resume_pushes: 4096, resume_bytes: 1048576, heartbeat: 5s, max_players: 200000}
records: {hold: 3s, max_suspension: 24h, max_match_bytes: 268435456}
log: {level: info, levels: {}, format: text, max_file_bytes: 104857600, old_files: 10}
plugins: {}
