# Goes after config.yaml, with `--config moses=FOLDER`: three of its systems again, by Moses.
experiment: mg-en-moses
engine: moses
systems: [baseline, joint, eflomal]
decoding_shards: 1
