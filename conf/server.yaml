# Every key is optional; docs/reference/conf.md has them all.
# Relative paths start at the Tactus home.
# Override with `./tactus run --set tick_hertz=30`, or write ${ENV_VAR} in a value.
# This is one process that does every job; conf/cluster has a file for each role in a cluster.

server: {id: 1, tag: dev}
debug: false     # true tells clients the detail of a 500, and verifies each finished match
data_dir: data
tick_hertz: 10   # the node's tick; 0 for none

listeners:       # add `bind: 0.0.0.0` to let other machines in
  tcp: {transport: tcp, port: 15888, framing: pack, codec: json}
  web: {transport: websocket, port: 15889, codec: json}
  udp: {transport: udp}   # datagrams for Java and the engines, on the address and port number of tcp
  webtransport: {transport: webtransport}   # datagrams for browsers, on those of web

limits:
  messages_per_second: 200   # for each connection; 0 for no limit

records:
  max_suspension: 24h          # a match that the machine's trouble has paused for this long is closed
  max_match_bytes: 268435456   # a room with snapshots rolls over to a new record; any other closes

plugins:         # a section for each plugin id; a jar is on unless `enabled: false`
  # console: {port: 15880}   # `./tactus admin url` prints a link to it
  # example-guess: {highest: 1000}
