enabled: false
mode: standalone # or sentinel, or cluster
addresses: ["127.0.0.1:6379"] # or the sentinels, or any few of a cluster's nodes
prefix: tactus # begins every key
pool_size: 8 # connections to each Redis node, for each of the plugin's jobs
timeout: 2s # to connect, for a free connection, and for an answer
boot_wait: 45s # for a Redis that isn't up yet
max_waiting: 50000 # operations queued for one Redis primary; more get 503
tls:
  enabled: false
