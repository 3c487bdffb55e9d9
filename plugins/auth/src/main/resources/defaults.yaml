guest:
  enabled: true
password:
  enabled: true
  min_length: 8
  cost: 11                  # bcrypt's; each step doubles a hash's time
  threads: 2                # hashes at once
  queue: 100                # hashes that may wait
  tries:                    # in each window; 0 for no limit
    window: 10m
    per_name_and_address: 10
    per_name: 100
    per_address: 300
jwt:                        # off until it has an algorithm
  enabled: true
  provider: jwt
  leeway: 30s               # for clocks that differ
