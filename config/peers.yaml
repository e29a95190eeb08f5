# Goes after config.yaml: joint-plus beside the same system with eflomal's links.
experiment: mg-en-peers
systems: [baseline, eflomal, eflomal-plus, joint-plus]
