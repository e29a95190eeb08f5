# The built-in systems. workflow/schemas/config.schema.yaml describes the keys, under `recipes`.

baseline:
  schedule:
    - {steps: [model1], iterations: 10}
    - {steps: [hmm], iterations: 5}
  links: grow-diag-final

disjoint:
  extends: baseline
  schedule:
    - {steps: [model1], iterations: 10}
    - {steps: [hmm], iterations: 5}
    - {steps: [decipher], iterations: 5}
  second_table: true

joint:
  schedule:
    - {steps: [model1], iterations: 5}
    - {steps: [model1, decipher], iterations: 5}
    - {steps: [hmm, decipher], iterations: 5}
  links: forward
  second_table: true

joint-plus:
  agreement: {}
  weighted: true
  second_table: true
  features: &features
    [variants, names, rounds, stem-lexicon, shape, negation, omissions, quantities, source-context, bare-lm, class-lm,
     bilingual-lm, word-order, recaser]

# All that paid of pretrained models. One that does not know the languages is left out.
joint-plus-neural:
  extends: joint-plus
  features:
    [variants, names, rounds, stem-lexicon, shape, negation, omissions, quantities, source-context, bare-lm, class-lm,
     bilingual-lm, word-order, recaser, reverse-model]
  pretrained:
    encoder-lexicon: sentence-transformers/LaBSE
    encoder-match: sentence-transformers/LaBSE
    causal-lm: distilbert/distilgpt2

# It learns from a pretrained model, and needs none to translate.
joint-plus-taught:
  extends: joint-plus
  pretrained:
    encoder-lexicon: sentence-transformers/LaBSE

# These two show what monolingual text is worth, beside joint-plus-placebo.
joint-plus-no-rounds:
  extends: joint-plus
  without: rounds

joint-plus-lm-only:
  extends: joint-plus
  without: monolingual

# A peer, which is left out of an experiment where it is not installed.
eflomal:
  program: eflomal
  links: grow-diag-final-and

# The peer to beat: eflomal at its best settings, with all of joint-plus that does not depend on the aligner.
eflomal-plus:
  extends: eflomal
  prefix: 5
  induce: true
  weighted: true
  second_table: true
  features: *features

# joint differs from baseline in symmetrisation as well as in data. This control differs from it in data alone.
one-direction:
  extends: baseline
  links: forward

# Shows what the parsers are worth.
joint-adjacent:
  extends: joint
  bigrams: adjacent
