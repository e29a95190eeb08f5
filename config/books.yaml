# Nine books of the Bible, both ways. benchmarks/memory.py drafts others, whose sentences often have a near match here.
experiment: books
systems: [joint-plus-no-rounds]
tuning: {runs: 1}

pairs:
  en-mg:
    languages: {source: en, target: mg}
    train:
      - {dataset: muri, source: '**/*_exo*.eng.tok', target: '**/*_exo*.mlg.tok'}
      - {dataset: muri, source: '**/*_lev*.eng.tok', target: '**/*_lev*.mlg.tok'}
      - {dataset: muri, source: '**/*_[12]sa*.eng.tok', target: '**/*_[12]sa*.mlg.tok'}
      - {dataset: muri, source: '**/*_[12]ki*.eng.tok', target: '**/*_[12]ki*.mlg.tok'}
      - {dataset: muri, source: '**/*_jer*.eng.tok', target: '**/*_jer*.mlg.tok'}
      - {dataset: muri, source: '**/*_mat*.eng.tok', target: '**/*_mat*.mlg.tok'}
      - {dataset: muri, source: '**/*_luk*.eng.tok', target: '**/*_luk*.mlg.tok'}
    tune:
      - {dataset: muri, source: '**/*_act1?.eng.tok', target: '**/*_act1?.mlg.tok'}
    test:
      ruth:
        - {dataset: muri, source: '**/*_rut*.eng.tok', target: '**/*_rut*.mlg.tok'}
  mg-en:
    languages: {source: mg, target: en}
    train:
      - {dataset: muri, source: '**/*_exo*.mlg.tok', target: '**/*_exo*.eng.tok'}
      - {dataset: muri, source: '**/*_lev*.mlg.tok', target: '**/*_lev*.eng.tok'}
      - {dataset: muri, source: '**/*_[12]sa*.mlg.tok', target: '**/*_[12]sa*.eng.tok'}
      - {dataset: muri, source: '**/*_[12]ki*.mlg.tok', target: '**/*_[12]ki*.eng.tok'}
      - {dataset: muri, source: '**/*_jer*.mlg.tok', target: '**/*_jer*.eng.tok'}
      - {dataset: muri, source: '**/*_mat*.mlg.tok', target: '**/*_mat*.eng.tok'}
      - {dataset: muri, source: '**/*_luk*.mlg.tok', target: '**/*_luk*.eng.tok'}
    tune:
      - {dataset: muri, source: '**/*_act1?.mlg.tok', target: '**/*_act1?.eng.tok'}
    test:
      ruth:
        - {dataset: muri, source: '**/*_rut*.mlg.tok', target: '**/*_rut*.eng.tok'}
