sync: true # false is for tests: a power cut could then lose writes, or damage the file
max_waiting: 50000 # operations in line; more get 503
