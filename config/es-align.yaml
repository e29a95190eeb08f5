# Spanish-English word links from 350 pairs, with and without decipherment.
experiment: es-align
task: alignment
languages: {source: es, target: en}

tune:
  - {dataset: xl-wa-es, files: data/es/dev.tsv, columns: [target, source, links]}
test:
  test:
    - {dataset: xl-wa-es, files: data/es/test.tsv, columns: [target, source, links]}

# The two sides of news-commentary are translations, so each article goes to one language only.
monolingual:
  source:
    - {dataset: news-commentary, files: es-en/*.es, documents: odd}
  target:
    - {dataset: news-commentary, files: es-en/*.en, documents: even}

dictionary:
  - {dataset: es-dictionary, files: dict/es-en.dict, format: hunalign}

systems: [baseline, one-direction, joint-100k, joint-700k, joint, joint-adjacent, joint-placebo]
recipes:
  joint-100k: {extends: joint, monolingual_tokens: 100000}
  joint-700k: {extends: joint, monolingual_tokens: 700000}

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

studies:
  alpha: {systems: [joint], vary: alpha, values: [1, 10, 30, 100]}
  both-directions: {systems: [baseline, joint], vary: links, values: [forward, grow-diag-final]}
  placebo: {systems: [joint, joint-adjacent], vary: shuffled, values: [false, true]}
  sampler: {systems: [joint], vary: e_step, values: [exact, sampled]}
