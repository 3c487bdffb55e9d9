# Tells nodes of each other, and places rooms. It keeps no state, so run two or more.
# Start it with `./tactus run --conf conf/cluster/mgr.yaml`; docs/server/cluster.md has the rest.

server:
  id: ${TACTUS_ID:-1}   # different on each node
  tag: mgr
  roles: [mgr]
data_dir: data/node-${TACTUS_ID:-1}

cluster:
  bind: ${TACTUS_HOST:-127.0.0.1}   # this machine, as the other nodes reach it
  port: 15890
  secret: ${TACTUS_SECRET}
  mgr: ["${TACTUS_MGR:-127.0.0.1:15890}"]
  heartbeat: 2s   # a node that is silent for three is lost

plugins:
  console: {port: 15881}   # different on each node of a machine; 0 takes a free one
  redis:
    enabled: true
    addresses: ["${TACTUS_REDIS:-127.0.0.1:6379}"]
