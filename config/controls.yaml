# Goes after config.yaml, and adds the controls that show what monolingual text is worth.
systems: [baseline, disjoint, joint, joint-plus-lm-only, joint-plus-placebo, joint-plus-no-rounds, joint-plus]
