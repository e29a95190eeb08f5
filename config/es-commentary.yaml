# Spanish to English from a bitext that is like the test text, as the paper's was.
experiment: es-commentary
languages: {source: es, target: en}
# The references exist only in tokenised form.
headline: bleu

# The first letter of an article's name gives it one role, and a monolingual article goes to one language only.
train:
  - {dataset: news-commentary, source: "es-en/[a-c]*.es", target: "es-en/[a-c]*.en", lines: 20000}
tune:
  - {dataset: news-commentary, source: es-en/d*.es, target: es-en/d*.en, lines: 1000}
test:
  commentary:
    - {dataset: news-commentary, source: es-en/e*.es, target: es-en/e*.en, lines: 2000}
monolingual:
  source:
    - {dataset: news-commentary, files: "es-en/[f-z]*.es", documents: odd}
  target:
    - {dataset: news-commentary, files: "es-en/[f-z]*.en", documents: even}

dictionary:
  - {dataset: es-dictionary, files: dict/es-en.dict, format: hunalign}

systems: [baseline, one-direction, disjoint, joint, joint-placebo]
tuning: {runs: 2}

parsing: {patterns: by-label}
parsers:
  target:
    treebank:
      - dataset: ud-english-ewt
        files: not-to-release/sources/*/*.conllu
        listed: not-to-release/file-lists/files.train
  source-full:
    treebank:
      - {dataset: ud-spanish-ancora, files: "*.conllu"}
      - {dataset: ud-spanish-gsd, files: "*.conllu"}
