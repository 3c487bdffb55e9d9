max_depth: 64 # objects and arrays inside one another, the envelope included
