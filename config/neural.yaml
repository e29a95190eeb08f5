# Goes after config.yaml or news.yaml: what pretrained models add, and what our own model of the other direction does.
systems: [joint-plus, joint-plus-reverse, joint-plus-neural]
recipes:
  joint-plus-reverse:
    extends: joint-plus-neural
    pretrained: {causal-lm: null, encoder-match: null, encoder-lexicon: null}
