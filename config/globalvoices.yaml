# OPUS's GlobalVoices en-mg, the closest public match to the paper's parallel text.
# This has been tried on a small zip of the same layout, and never on the real file.
experiment: globalvoices
languages: {source: mg, target: en}

# The tune and test sets are held out of it.
train:
  - files: https://object.pouta.csc.fi/OPUS-GlobalVoices/v2018q4/moses/en-mg.txt.zip

monolingual:
  source:
    - {dataset: mg-news, files: data/*/*.txt}
  target:
    - {dataset: news-commentary, files: es-en/*.en}
    - {dataset: en-african-news, files: data/text_files/*/*.en}

systems: [baseline, disjoint, joint, joint-plus]
