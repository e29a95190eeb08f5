# Two generated languages, whose key is known. Nothing is downloaded.
experiment: demo
languages: {source: demo-source, target: demo-target}

train:
  - {dataset: demo, source: train.source, target: train.target}
tune:
  - {dataset: demo, source: tune.source, target: tune.target}
test:
  news:
    - {dataset: demo, source: test.source, target: test.target}
monolingual:
  source:
    - {dataset: demo, files: monolingual.source}
  target:
    - {dataset: demo, files: monolingual.target}

parsers:
  target:
    treebank: [{dataset: demo, files: train.target.conllu}]
    test:
      demo-target: [{dataset: demo, files: test.target.conllu}]
  source:
    test:
      demo-source: [{dataset: demo, files: test.source.conllu}]

parsing: {training_tokens: 80000, shards: 1, patterns: by-label}
decipherment: {rounds: 1, round_tokens: 20000}
language_model: {order: 3}
decoder: {pop_limit: 100}
decoding_shards: 1
tuning: {runs: 2, iterations: 4, nbest: 50}
