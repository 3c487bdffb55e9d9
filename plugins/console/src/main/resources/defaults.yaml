bind: 127.0.0.1 # it speaks plain HTTP, so reach any other address through TLS or a private network
port: 15880 # 0: any free port
hosts: [] # names that a request's Host may have, besides localhost and addresses
