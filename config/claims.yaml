# Goes after config.yaml, and adds the systems that docs/claims.md needs.
systems: [baseline, disjoint, joint, joint-adjacent, joint-adjacent-placebo, joint-plus]
