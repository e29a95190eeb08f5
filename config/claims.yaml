# Goes after config.yaml, and adds the systems that decipher adjacent bigrams, to set beside the paper's.
systems: [baseline, disjoint, joint, joint-adjacent, joint-adjacent-placebo, joint-plus]
