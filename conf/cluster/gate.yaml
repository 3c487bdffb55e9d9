# Holds the players' connections and sessions. Put a load balancer before several.
# Start it with `./tactus run --conf conf/cluster/gate.yaml`; docs/server/cluster.md has the rest.

server:
  id: ${TACTUS_ID:-2}   # different on each node
  tag: gate
  roles: [gate]
data_dir: data/node-${TACTUS_ID:-2}

listeners:
  tcp: {transport: tcp, bind: "${TACTUS_HOST:-127.0.0.1}", port: 15888}
  web: {transport: websocket, bind: "${TACTUS_HOST:-127.0.0.1}", port: 15889}
  # Datagrams must come to this gate and not to the balancer, so clients are told its own name.
  udp: {transport: udp, public_host: "${TACTUS_PUBLIC_HOST:-}"}
  webtransport: {transport: webtransport, public_host: "${TACTUS_PUBLIC_HOST:-}"}

cluster:
  bind: ${TACTUS_HOST:-127.0.0.1}   # this machine, as the other nodes reach it
  port: 15892
  secret: ${TACTUS_SECRET}
  mgr: ["${TACTUS_MGR:-127.0.0.1:15890}"]
  heartbeat: 2s   # a node that is silent for three is lost

plugins:
  console: {port: 15882}   # different on each node of a machine; 0 takes a free one
  redis:
    enabled: true
    addresses: ["${TACTUS_REDIS:-127.0.0.1:6379}"]
