# The module of one direction. It has no download rules, since all directions share those.
experiment = config["experiment"]


include: "common.smk"
include: "stages.smk"
