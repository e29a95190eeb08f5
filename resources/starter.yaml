# The config that `adika init` writes: for each key, its comment, and what stands in its place when it is not given.
experiment:
  - "Results go to results/EXPERIMENT. Paths start at this folder."
  - ""
languages:
  - ""
  - ""
pairs:
  - "With both_ways, one run makes both directions, each under results/EXPERIMENT/DIRECTION."
  - "{mine: {both_ways: true}}"
train:
  - "Translated text. In a table, `columns: [A, B]` chooses the sides. With `format: documents`, sentences are paired."
  - ""
word_lists:
  - "Word pairs that join it."
  - "[{files: words.tsv}]"
tune:
  - "Without tune or test, that set is held out of the training text."
  - "[{source: a.txt, target: b.txt}]"
test:
  - ""
  - "{news: [{files: pairs.tsv}]}"
monolingual:
  - "Untranslated text. joint needs both sides. In a table, `column: A` chooses the text."
  - "{source: [{files: a}], target: [{files: b}]}"
parsers:
  - "Trees for dependency bigrams. With no treebank for the target language, decipherment uses adjacent bigrams."
  - "{target: {treebank: [{files: trees.conllu}]}}"
systems:
  - "joint-plus is the one to use. The others are there to compare it with."
  - ""
tokenisers:
  - "How text is split is learned from it, and `adika check` says what it found. These overrule that."
  - "{source: {split: words, letters: \"+\"}}"
decipherment:
  - "joint-plus translates the untranslated text back and forth. More rounds take more of it, and more time."
  - "{rounds: 2}"
tuning:
  - "One run is enough for a translator. Three show how much of a difference is luck."
  - "{runs: 1}"
