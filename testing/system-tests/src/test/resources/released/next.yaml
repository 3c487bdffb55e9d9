# The keys that no release has yet. This file becomes the next release's server.yaml.
listeners:
  web: {transport: websocket, port: 15889, cross_origin_isolation: true}
  udp: {transport: udp, public_host: gate-1.example.com, public_port: 25888}
  webtransport: {transport: webtransport, public_host: gate-1.example.com, public_port: 25889}

limits:
  login_timeout: 20s
  max_buffered_bytes: 536870912
  download_bytes_per_second: 50000000

plugins:
  redis:
    mode: sentinel
    sentinel: {name: game, user: game, password: a password}

records:
  max_suspension: 12h
