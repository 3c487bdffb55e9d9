# Makes files of finished matches, and then frees their memory in Redis. Back its data_dir up.
# Start it with `./tactus run --conf conf/cluster/record.yaml`; docs/server/cluster.md has the rest.

server:
  id: ${TACTUS_ID:-5}   # different on each node
  tag: record
  roles: [record]
data_dir: data/node-${TACTUS_ID:-5}

cluster:
  bind: ${TACTUS_HOST:-127.0.0.1}   # this machine, as the other nodes reach it
  port: 15895
  secret: ${TACTUS_SECRET}
  mgr: ["${TACTUS_MGR:-127.0.0.1:15890}"]
  heartbeat: 2s   # a node that is silent for three is lost

plugins:
  console: {port: 15885}   # different on each node of a machine; 0 takes a free one
  redis:
    enabled: true
    addresses: ["${TACTUS_REDIS:-127.0.0.1:6379}"]
