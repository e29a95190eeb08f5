# MAFAND-MT's news: Hausa, Luganda and Yoruba with English, and Bambara with French, each both ways.
experiment: news
systems: [joint-plus-no-rounds, joint-plus, eflomal-plus]
# News has long sentences, and there are few to spare.
clean: {max_tokens: 150}
tuning: {runs: 2}

# en-african-news holds mafand's English sides, test sets included, so it must never be added here.
pairs:
  en-hau: &en-hau
    languages: {source: en, target: hau}
    train: [{dataset: mafand, files: data/tsv_files/en-hau/train.tsv}]
    tune: [{dataset: mafand, files: data/tsv_files/en-hau/dev.tsv}]
    test:
      mafand: [{dataset: mafand, files: data/tsv_files/en-hau/test.tsv}]
    monolingual:
      source: [&eng {dataset: masakhanews, files: data/eng/*.tsv, column: text}]
      target: [&hau {dataset: masakhanews, files: data/hau/*.tsv, column: text}]
  hau-en:
    <<: *en-hau
    languages: {source: hau, target: en}
    monolingual:
      source: [*hau]
      target: [*eng, &allsides {dataset: allsides, files: data/jsons/*.json, column: content_original}]
  en-lug: &en-lug
    languages: {source: en, target: lug}
    train: [{dataset: mafand, files: data/tsv_files/en-lug/train.tsv}]
    tune: [{dataset: mafand, files: data/tsv_files/en-lug/dev.tsv}]
    test:
      mafand: [{dataset: mafand, files: data/tsv_files/en-lug/test.tsv}]
    monolingual:
      source: [*eng]
      target: [&lug {dataset: masakhanews, files: data/lug/*.tsv, column: text}]
  lug-en:
    <<: *en-lug
    languages: {source: lug, target: en}
    monolingual:
      source: [*lug]
      target: [*eng, *allsides]
  en-yor: &en-yor
    languages: {source: en, target: yor}
    train: [{dataset: mafand, files: data/tsv_files/en-yor/train.tsv}]
    tune: [{dataset: mafand, files: data/tsv_files/en-yor/dev.tsv}]
    test:
      mafand: [{dataset: mafand, files: data/tsv_files/en-yor/test.tsv}]
    monolingual:
      source: [*eng]
      target: [&yor {dataset: masakhanews, files: data/yor/*.tsv, column: text}]
  yor-en:
    <<: *en-yor
    languages: {source: yor, target: en}
    monolingual:
      source: [*yor]
      target: [*eng, *allsides]
  fr-bam: &fr-bam
    languages: {source: fr, target: bam}
    train: [{dataset: mafand, files: data/tsv_files/fr-bam/train.tsv}]
    tune: [{dataset: mafand, files: data/tsv_files/fr-bam/dev.tsv}]
    test:
      mafand: [{dataset: mafand, files: data/tsv_files/fr-bam/test.tsv}]
    # masakhanews has no Bambara.
    monolingual:
      source: [&fra {dataset: masakhanews, files: data/fra/*.tsv, column: text}]
  bam-fr:
    <<: *fr-bam
    languages: {source: bam, target: fr}
    monolingual:
      target: [*fra, {dataset: orangesum, files: data/docs/parsed/*.json, column: article}]

published:
  credit: >-
    Adelani et al. (2022), "A Few Thousand Translations Go a Long Way!", fine-tuned these pretrained models on each
    pair. The scores are those of their published outputs, by sacrebleu at its defaults, after NFC and with runs of
    blanks made one. They may differ from the paper's tables.
  scores:
    mT5:
      en-hau: {bleu-cased: 4.3, chrf-cased: 28.6}
      hau-en: {bleu-cased: 8.6, chrf-cased: 31.0}
      en-lug: {bleu-cased: 3.9, chrf-cased: 24.9}
      lug-en: {bleu-cased: 12.0, chrf-cased: 36.3}
      en-yor: {bleu-cased: 4.5, chrf-cased: 20.8}
      yor-en: {bleu-cased: 11.9, chrf-cased: 31.1}
      fr-bam: {bleu-cased: 1.1, chrf-cased: 10.0}
      bam-fr: {bleu-cased: 2.2, chrf-cased: 19.4}
    ByT5:
      en-hau: {bleu-cased: 8.4, chrf-cased: 33.9}
      hau-en: {bleu-cased: 13.5, chrf-cased: 34.4}
      en-lug: {bleu-cased: 11.3, chrf-cased: 40.0}
      lug-en: {bleu-cased: 19.2, chrf-cased: 45.4}
      en-yor: {bleu-cased: 6.9, chrf-cased: 25.5}
      yor-en: {bleu-cased: 11.3, chrf-cased: 31.4}
      fr-bam: {bleu-cased: 7.6, chrf-cased: 27.8}
      bam-fr: {bleu-cased: 8.6, chrf-cased: 31.2}
    mBART50:
      en-hau: {bleu-cased: 12.7, chrf-cased: 41.9}
      hau-en: {bleu-cased: 12.1, chrf-cased: 32.3}
      en-lug: {bleu-cased: 10.8, chrf-cased: 41.1}
      lug-en: {bleu-cased: 14.0, chrf-cased: 39.0}
      en-yor: {bleu-cased: 9.4, chrf-cased: 31.1}
      yor-en: {bleu-cased: 7.7, chrf-cased: 26.7}
      fr-bam: {bleu-cased: 16.3, chrf-cased: 42.3}
      bam-fr: {bleu-cased: 6.1, chrf-cased: 26.0}
    M2M-100:
      en-hau: {bleu-cased: 15.0, chrf-cased: 44.0}
      hau-en: {bleu-cased: 16.8, chrf-cased: 39.4}
      en-lug: {bleu-cased: 12.9, chrf-cased: 45.5}
      lug-en: {bleu-cased: 19.4, chrf-cased: 46.4}
      en-yor: {bleu-cased: 11.9, chrf-cased: 35.9}
      yor-en: {bleu-cased: 15.7, chrf-cased: 38.1}
      fr-bam: {bleu-cased: 20.4, chrf-cased: 48.2}
      bam-fr: {bleu-cased: 20.6, chrf-cased: 45.9}
