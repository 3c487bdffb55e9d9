# Runs rooms and services. With two or more, matches outlive a node.
# Start it with `./tactus run --conf conf/cluster/game.yaml`; docs/server/cluster.md has the rest.

server:
  id: ${TACTUS_ID:-4}   # different on each node
  tag: game
  roles: [game]
data_dir: data/node-${TACTUS_ID:-4}

stop_timeout: 2m   # up to half of it goes to handing rooms over

cluster:
  bind: ${TACTUS_HOST:-127.0.0.1}   # this machine, as the other nodes reach it
  port: 15894
  secret: ${TACTUS_SECRET}
  mgr: ["${TACTUS_MGR:-127.0.0.1:15890}"]
  heartbeat: 2s   # a node that is silent for three is lost

plugins:
  console: {port: 15884}   # different on each node of a machine; 0 takes a free one
  redis:
    enabled: true
    addresses: ["${TACTUS_REDIS:-127.0.0.1:6379}"]
