highest: 100     # the secret is from 1 to this
round_time: 5m   # then a new secret is drawn, guessed or not
