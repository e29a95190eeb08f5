# Malagasy to English. docs/config.md lists every key and its default.
experiment: mg-en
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

systems: [baseline, disjoint, joint, joint-plus, joint-plus-placebo]

# Parsing all the English would double the run's time. paper-scale.yaml does.
parsing: {budget: 10000000}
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
    tagged:
      - {dataset: mg-pos, files: data/mlg/train/mlg-sentences-4hr-lc8.txt, format: tagged}
    dictionaries:
      - {dataset: mg-pos, files: data/mlg/train/mlg-tagdict-4hr-lc8.txt, format: tagged}
      - {dataset: mg-pos, files: data/mlg/dict.txt, format: word-list}
    test:
      mg-pos:
        - {dataset: mg-pos, files: data/mlg/test.txt, format: tagged}
      mg-trees:
        - {dataset: mg-trees, files: data/NAACL_igt/mex/mex.res.danjj, format: intent}

# These run only when asked for: make run ARGS=studies
studies:
  ablation:
    systems: [joint-plus]
    vary: without
    values: &parts [null, aligner, stems, spelling, vectors, forms, weighting, second-table]
    translate: *parts
  weighting: {systems: [joint-plus, eflomal], vary: weighted, values: [false, true], translate: [false, true]}
  plus-placebo: {systems: [joint-plus], vary: shuffled, values: [false, true], translate: [false, true]}
  alpha: {systems: [joint], vary: alpha, values: [0.1, 1, 10], translate: [0.1, 1, 10]}
  parallel-size: {systems: [baseline, joint], vary: parallel_share, values: [0.1, 0.3, 1]}
  monolingual-size: {systems: [joint], vary: monolingual_tokens, values: [100000, 1000000, null]}
  second-table: {systems: [joint], vary: second_table, values: [false, true], translate: [false, true]}
  both-directions:
    {systems: [joint], vary: links, values: [forward, grow-diag-final], translate: [forward, grow-diag-final]}
  placebo: {systems: [joint], vary: shuffled, values: [false, true], translate: [false, true]}
