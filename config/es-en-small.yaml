# Spanish to English from as few pairs as users have. It shows what monolingual text is worth.
experiment: es-en-small
languages: {source: es, target: en}

train:
  # These lines hold the first 2,000 usable pairs.
  - {dataset: europarl-es, source: es-en/train/*.es, target: es-en/train/*.en, lines: 2010}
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

systems: [joint-plus-lm-only, joint-plus-placebo, joint-plus-no-rounds, joint-plus]

studies:
  worth:
    systems: [joint-plus-lm-only, joint-plus]
    vary: parallel_share
    values: &shares [0.1, 0.3, 1]
    translate: *shares
report_studies: [worth]
