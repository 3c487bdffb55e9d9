max_depth: 64 # objects and arrays inside one another, in an envelope's json
