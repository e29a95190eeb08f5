# The paper's systems on `mg-en`, with all the English that there is. `make claims` runs its studies too.
experiment: paper-scale
languages: {source: mg, target: en}
# The Global Voices references exist only in tokenised form.
headline: bleu

train:
  - dataset: muri
    source: plain/mlg/tok/mlg_bible/*.mlg.tok
    target: plain/mlg/tok/mlg_bible/*.eng.tok
  - dataset: flores200
    source: flores200_dataset/*/plt_Latn.*
    target: flores200_dataset/*/eng_Latn.*

tune:
  - dataset: muri
    source: plain/mlg/tok/global_voices/*.mlg.tok
    target: plain/mlg/tok/global_voices/*.eng.tok
    documents: odd

test:
  gv:
    - dataset: muri
      source: plain/mlg/tok/global_voices/*.mlg.tok
      target: plain/mlg/tok/global_voices/*.eng.tok
      documents: even
  web:
    - dataset: muri
      source: plain/mlg/tok/la*/*.mlg.tok
      target: plain/mlg/tok/la*/*.eng.tok
  ntrex:
    - dataset: ntrex
      source: NTREX-128/newstest2019-ref.mlg.txt
      target: NTREX-128/newstest2019-src.eng.txt

monolingual:
  source:
    - {dataset: mg-news, files: data/*/*.txt}
  target:
    - {dataset: news-commentary, files: es-en/*.en}
    - {dataset: en-african-news, files: data/text_files/*/*.en}
    - {dataset: allsides, files: data/jsons/*.json, column: content_original}

dictionary:
  - {dataset: mg-dictionary, files: backend/data/translations.json, format: glosses}

systems: [baseline, disjoint, joint, joint-placebo]
tuning: {runs: 2}

parsers:
  target:
    treebank:
      - dataset: ud-english-ewt
        files: not-to-release/sources/*/*.conllu
        listed: not-to-release/file-lists/files.train
  source:
    tagged:
      - {dataset: mg-pos, files: data/mlg/train/mlg-sentences-4hr-lc8.txt, format: tagged}
    dictionaries:
      - {dataset: mg-pos, files: data/mlg/train/mlg-tagdict-4hr-lc8.txt, format: tagged}
      - {dataset: mg-pos, files: data/mlg/dict.txt, format: word-list}

studies:
  english:
    systems: [joint]
    vary: target_tokens
    values: &sizes [1000000, 7000000, null]
    translate: *sizes
  links:
    systems: [baseline, joint]
    vary: links
    values: &links [forward, reverse, grow-diag-final]
    translate: *links
