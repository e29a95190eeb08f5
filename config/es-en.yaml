# Spanish to English. Gold trees also measure what projection gives.
experiment: es-en
languages: {source: es, target: en}

train:
  - {dataset: europarl-es, source: es-en/train/*.es, target: es-en/train/*.en}
tune:
  - dataset: newstest-es
    source: testsets/eng-spa/newstest2012.spa
    target: testsets/eng-spa/newstest2012.eng
    lines: 1000
test:
  newstest2013:
    - dataset: newstest-es
      source: testsets/eng-spa/newstest2013.spa
      target: testsets/eng-spa/newstest2013.eng

# The two sides of news-commentary are translations, so each article goes to one language only.
monolingual:
  source:
    - {dataset: news-commentary, files: es-en/*.es, documents: odd}
  target:
    - {dataset: news-commentary, files: es-en/*.en, documents: even}

dictionary:
  - {dataset: es-dictionary, files: dict/es-en.dict, format: hunalign}

systems: [baseline, disjoint, joint, joint-plus, eflomal, eflomal-plus]
parsing: {patterns: by-label}

parsers:
  target:
    treebank:
      - dataset: ud-english-ewt
        files: not-to-release/sources/*/*.conllu
        listed: not-to-release/file-lists/files.train
    test:
      ud-english-ewt:
        - dataset: ud-english-ewt
          files: not-to-release/sources/*/*.conllu
          listed: not-to-release/file-lists/files.test
  source:
    # As many gold sentences as the paper's parser had.
    treebank:
      - {dataset: ud-spanish-gsd, files: es_gsd-ud-dev.conllu, sentences: 120}
    test:
      ud-spanish-pud:
        - {dataset: ud-spanish-pud, files: es_pud-ud-test.conllu}
  source-full:
    treebank:
      - {dataset: ud-spanish-ancora, files: "*.conllu"}
      - {dataset: ud-spanish-gsd, files: "*.conllu"}
