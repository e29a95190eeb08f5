# Goes after config.yaml: joint-plus with each part taken away in turn, and its placebo.
experiment: mg-en-ablation
systems: [joint-plus]
tuning: {runs: 1}
report_studies: [ablation, plus-placebo]
