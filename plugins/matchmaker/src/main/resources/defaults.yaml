interval: 1s         # between passes
timeout: 5m          # then a ticket ends unmatched
fill_time: 10s       # how long a ticket holds out for a full match
window: 100          # how far apart two ratings may be at first
window_growth: 20    # added for each second of waiting
max_window: 1000
max_tickets: 20000
