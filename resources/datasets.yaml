# Where each data set comes from, and how to read it.
#
# origin.paths    patterns in which * stops at /
# origin.digest   the SHA-256 of what sha256sum prints for those files, in byte order of their paths
# tokenised       the text has blanks round its marks, so spacing is not learned from it
# reading         escaped: the text has XML escapes such as &apos;
#                 wrapped: paragraphs are wrapped, and a word was lost at each wrap
#                 rewrite: regular expressions applied to each line in turn, in the files that match `files`
#                 tags: the map under resources/tags from the data's own tags to UD's

muri:
  tokenised: true
  content: Malagasy-English Bible, Global Voices, La Gazette and Lakroa
  credit: MURI low-resource MT project
  terms: None stated. Global Voices is CC BY; the English Bible reads as the NET Bible, which is in copyright
  origin:
    repository: https://github.com/jacquelineCelia/muri-data
    commit: db0ea8384fedbe62138ff09049316d15630cde07
    paths:
      - plain/mlg/tok/global_voices/*.tok
      - plain/mlg/tok/lagazette/*.tok
      - plain/mlg/tok/lakroa/*.tok
      - plain/mlg/tok/mlg_bible/*.tok
    digest: d80f798b12e38aba61ee350f2d9e159b93c0e8191d98dcd491c702f223cd16f5
  reading:
    rewrite:
      - {pattern: ' *<EOS>', to: ''}
      # Headings, footnotes and their marks have no English counterpart. A footnote may be left unclosed.
      - {files: 'mlg_bible_*.mlg.tok', pattern: '\[[^\]]*(\]|$)|\]| ?@\*+@?|\*+@?', to: ''}
      # An @ stands on the side where a mark touched its neighbour. Before a letter it is a Twitter handle.
      - {pattern: '(?:^| )@(?=[^\w\s@])', to: ''}
      - {pattern: '(?<=[^\w\s@])@(?: |$)', to: ''}
      # Contractions were split, and two of them respelled.
      - {files: '*.eng.tok', pattern: '\b([Ww])ill n''t', to: '\1on''t'}
      - {files: '*.eng.tok', pattern: '\b([Cc]a)n n''t', to: '\1n''t'}
      - {files: '*.eng.tok', pattern: ' (n''t|''(?:s|m|d|ll|re|ve))\b', to: '\1'}

flores200:
  content: Malagasy-English FLORES-200 dev and devtest
  credit: Meta, NLLB team
  terms: CC BY-SA 4.0
  origin:
    repository: https://github.com/AleksandarPetrov/tokenization-fairness
    commit: 365c3f85bdb302fdcf6d389f5f1651e4ef041741
    paths:
      - flores200_dataset/dev/plt_Latn.dev
      - flores200_dataset/dev/eng_Latn.dev
      - flores200_dataset/devtest/plt_Latn.devtest
      - flores200_dataset/devtest/eng_Latn.devtest
    digest: c89176effa0815b9fcac999e554b4d8d8b107eaab47ee8668f8bc27ae26e50a0

ntrex:
  content: Malagasy-English NTREX-128 news
  credit: Microsoft
  terms: CC BY-SA 4.0
  origin:
    repository: https://github.com/MicrosoftTranslator/NTREX
    commit: 8561f6a622db9edad1217683e5c83daefd8bb2bf
    paths:
      - NTREX-128/newstest2019-ref.mlg.txt
      - NTREX-128/newstest2019-src.eng.txt
    digest: 7c19b79011db6db68297aceab67d29560653f3d726cc29939babd31903eab881

mg-news:
  content: Malagasy articles from five outlets
  credit: Crawled by Rado Andrianjanahary
  terms: None stated; the papers' copyright
  origin:
    repository: https://github.com/radomd92/gpt-2
    commit: dde33de47fa2926fe5f2ae01693a5d17bd8ac07b
    paths:
      - data/MidiMadagasikara/*.txt
      - data/newsmada/*.txt
      - data/aoraha/*.txt
      - data/gns/*.txt
      - data/delire/*.txt
    digest: 4c677e73da0064101ade4a2c3a4266705ce8b26f225558b0e3840cf039c9673e
  reading:
    wrapped: true
    rewrite:
      # The outlet's name after a title, then bylines and menus that differ from article to article.
      - {pattern: ' [–•|] (MIDI MADAGASIKARA|AORAHA|NEWSMADA|DÉLIREMADAGASCAR) *$', to: ''}
      - {pattern: '^(Par .* sur \d+/\d+/\d+|Publié le |Accueil > ).*', to: ''}

en-african-news:
  content: English from African news and Global Voices
  credit: Masakhane (MAFAND-MT)
  terms: Non-commercial; the publishers' terms
  origin:
    repository: https://github.com/masakhane-io/lafand-mt
    commit: d441f8b063d63e95eafb72e84317359e27abf95e
    paths:
      - data/text_files/en-*/*.en
    digest: 5f5bb3e1ffea36ce4ff31971f3b8f2472bcbafa27e13bfe0fc9578e4c86c41d6

news-commentary:
  tokenised: true
  content: English and Spanish opinion articles
  credit: Project Syndicate, by way of WMT; Rios and Tuggener 2017
  terms: None stated
  origin:
    repository: https://github.com/a-rios/CorefMT
    commit: 343234f686a7e03502c4460e2a3ccb9c78768d9d
    paths:
      - es-en/*.es-en.en
      - es-en/*.es-en.es
    digest: 4b29cb44a4edd072a885b5f9594ba099e146fe0779a9fb4c79db4cdebf3e68a2
  reading:
    escaped: true
    rewrite:
      - {files: '*.en', pattern: 'n ''t\b', to: 'n''t'}
      # Some apostrophes became double quotes.
      - {files: '*.en', pattern: '(?<=\w) " (s|re) ', to: '''\1 '}

mg-pos:
  content: Tagged Malagasy sentences from Global Voices, and two tag dictionaries
  credit: Garrette, Mielens and Baldridge 2013
  terms: Apache-2.0 (the repository's)
  caveat: mg-pos has a tag set of its own, which is mapped onto UD's and does not fit it exactly.
  origin:
    repository: https://github.com/dhgarrette/low-resource-pos-tagging-2013
    commit: adfc34b335da321252b4c22a150cb164fc687476
    paths:
      - data/mlg/test.txt
      - data/mlg/dict.txt
      - data/mlg/train/mlg-sentences-4hr-lc8.txt
      - data/mlg/train/mlg-tagdict-4hr-lc8.txt
    digest: e062d7f2d02490d93f6c091fa67a341ead6d62f9ddc9f94c27a023eac3996a9c
  reading:
    tags: mg-pos
    rewrite:
      - {pattern: '-LRB-', to: '('}
      - {pattern: '-RRB-', to: ')'}
      # Join marks, as in muri.
      - {pattern: '(?<=^| )@?([:"*/-]+?)@?\|(?!@-@)', to: '\1|'}

mg-trees:
  content: Short Malagasy textbook sentences with corrected dependencies
  credit: Interlinear examples from the INTENT repository
  terms: MIT (the repository's)
  caveat: >-
    mg-trees is a sanity test: about 500 tokens of textbook sentences, with no labels, and with head rules that
    are not UD's.
  origin:
    repository: https://github.com/rgeorgi/intent
    commit: 37c9193477674316f3cffd63b3547f7584f2b2da
    paths:
      - data/NAACL_igt/mex/mex.res.danjj
    digest: 6745c1dc5847bd424e8a7ee5a0195699f050fab1bb9c8513b3cf851ce25b0555
  reading:
    rewrite:
      # Many sentences are cut into morphemes by hyphens. Only one before a name is part of the spelling.
      - {pattern: '(?<=\p{L})-(?=\p{L})(?!d?\p{Lu})', to: ''}

ud-english-ewt:
  content: English trees
  credit: Universal Dependencies contributors
  terms: CC BY-SA 4.0
  origin:
    repository: https://github.com/UniversalDependencies/UD_English-EWT
    commit: 15d613d8447b3478787d4c278730a1e48a945efb
    paths:
      - not-to-release/sources/*/*.conllu
      - not-to-release/file-lists/files.*
      - LICENSE.txt
    digest: f59066e61644afc375f4afa62373b73134bddf9633b21e05e35288f43658be1f

ud-spanish-pud:
  content: Spanish trees
  credit: Universal Dependencies contributors
  terms: CC BY-SA 3.0
  origin:
    repository: https://github.com/UniversalDependencies/UD_Spanish-PUD
    commit: 818a82b8628c9cbec78750c7e83ccba34b9ce22b
    paths:
      - es_pud-ud-test.conllu
      - LICENSE.txt
    digest: d94b2c008d8219eb77b41c52b89b935159c47d87d900d97414c92e53cc8a9f48

ud-spanish-gsd:
  content: Spanish trees
  credit: Universal Dependencies contributors
  terms: CC BY-SA 4.0
  origin:
    repository: https://github.com/UniversalDependencies/UD_Spanish-GSD
    commit: 57c045644664e5c1e169263cc4e3b95e40c078ba
    paths:
      - es_gsd-ud-dev.conllu
      - es_gsd-ud-test.conllu
      - LICENSE.txt
    digest: 9079ee549ad822255ed1c7797fa2347b214fa7b5403b06978b76829f6cb37348

ud-spanish-ancora:
  content: Spanish trees
  credit: Universal Dependencies contributors
  terms: GPL 3.0
  origin:
    repository: https://github.com/UniversalDependencies/UD_Spanish-AnCora
    commit: 5e396f2298377c67411ec2362976148d1b6ddde6
    paths:
      - es_ancora-ud-dev.conllu
      - es_ancora-ud-test.conllu
      - LICENSE.txt
    digest: f23b4e921ec9a88f2e0f09bc25b2c54a50f8038f48520344c1963a484475a7dd

europarl-es:
  tokenised: true
  content: Spanish-English proceedings of the European Parliament
  credit: Koehn
  terms: No known restriction
  origin:
    repository: https://github.com/devonzuegel/fiesta
    commit: 6958ae346317612fe0a9d37b71fd0806f8d516ef
    paths:
      - es-en/train/europarl-v7.es-en.e[ns]
    digest: acc9d1f9f37c3dd18a78524f802a68d68b852ab983c2d421b909da0ddf8b3897
  reading:
    escaped: true
    rewrite:
      - {files: '*.en', pattern: 'n ''t\b', to: 'n''t'}

newstest-es:
  content: Spanish-English newstest2012 and newstest2013
  credit: WMT
  terms: None stated
  origin:
    repository: https://github.com/Helsinki-NLP/OPUS-MT-testsets
    commit: ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180
    paths:
      - testsets/eng-spa/newstest201[23].eng
      - testsets/eng-spa/newstest201[23].spa
    digest: 1a0c46011db4d6d43d40f1d840f2c9121fe890fe1d16d9e397392893f2fffc7a

xl-wa-es:
  content: English-Spanish pairs with gold links
  credit: Martelli et al. 2023
  terms: CC BY-NC-SA 4.0
  origin:
    repository: https://github.com/SapienzaNLP/XL-WA
    commit: f5c9ea26daa4e53e5f3fa133a45e1bede1db816d
    paths:
      - data/es/*.tsv
    digest: 5d655299a1947aaa6f287f45ced20c41054a5fd25f5aca2630eba3750f1647cc

xl-wa-et-ru:
  content: English-Estonian and English-Russian pairs with gold links
  credit: Martelli et al. 2023
  terms: CC BY-NC-SA 4.0
  origin:
    repository: https://github.com/SapienzaNLP/XL-WA
    commit: f5c9ea26daa4e53e5f3fa133a45e1bede1db816d
    paths:
      - data/et/*.tsv
      - data/ru/*.tsv
    digest: d6aeaaa4c52b0a69876c028596e6b48a50192c931e5e55f9d08e9c5df85a16a1

es-dictionary:
  content: Spanish-English word pairs, machine-made and noisy
  credit: Conneau et al. 2017 (MUSE)
  terms: CC BY-NC 4.0
  origin:
    repository: https://github.com/coezbek/hunalign-dict-muse
    commit: 0950a115b315cab94a16b65c4e80df630c7058b3
    paths:
      - dict/es-en.dict
    digest: 45017b4f9c6ebfc3529cf0597ebeee387dd493588da2cd6f64ddc1e0cc4faf99

mg-dictionary:
  content: Malagasy headwords with English glosses
  credit: tenymalagasy.org
  terms: None stated
  origin:
    repository: https://github.com/FabriceRandrianaivo/Prime-editeur-malagasy-igglia5
    commit: 98b99533aea7d5411fcaae1cc609e57d4c0fffaa
    paths:
      - backend/data/translations.json
    digest: 343a52337088d97ea4793cfa3a61f630bac4b55b2f9786ba1251fd113e5742b2

mafand:
  content: News pairs of Hausa, Luganda and Yoruba with English, and of Bambara with French
  credit: Adelani et al. 2022 (MAFAND-MT)
  terms: CC BY-NC 4.0
  origin:
    repository: https://github.com/masakhane-io/lafand-mt
    commit: d441f8b063d63e95eafb72e84317359e27abf95e
    paths:
      - data/tsv_files/en-hau/*.tsv
      - data/tsv_files/en-lug/*.tsv
      - data/tsv_files/en-yor/*.tsv
      - data/tsv_files/fr-bam/*.tsv
    digest: 801344ee9d4d71038aef32bea9de400af64cc906cc4e83d99633461d678b85c5

allsides:
  content: American news articles, mostly on politics; the key is content_original
  credit: Baly et al. 2020
  terms: Apache-2.0 (repository); the publishers' copyright
  origin:
    repository: https://github.com/ramybaly/Article-Bias-Prediction
    commit: ced8111a720948e6a410e52031ace99c4e53f096
    paths:
      - data/jsons/*.json
    digest: 7fc352b30b650f36cdc049c92b3fb7ea4833fc297a90e7411ebc26ecf6241170

orangesum:
  content: French news articles; the key is article
  credit: Kamal Eddine, Tixier and Vazirgiannis 2021
  terms: CC BY-SA 4.0 (repository); the publishers' copyright
  origin:
    repository: https://github.com/Tixierae/OrangeSum
    commit: e6f8a6e3b71006ad62b450bedbb5e88e2236657b
    paths:
      - data/docs/parsed/*.json
    digest: 1a7843c7a2184c83124c8cce596526a10bdddeb5980c5ffff18bc3886ece25af
  reading:
    rewrite:
      # Paragraphs were joined with no blank.
      - {pattern: '([.!?])(?=\p{Lu})(?<=[\p{Ll}\d)".].)', to: '\1 '}

masakhanews:
  content: News articles in English, French, Hausa, Luganda and Yoruba
  credit: Adelani et al. 2023 (MasakhaNEWS)
  terms: None stated; the publishers' copyright
  origin:
    repository: https://github.com/masakhane-io/masakhane-news
    commit: 819be052e79e0a600e0ed4a7356594681cb5c4f3
    paths:
      - data/eng/dev.tsv
      - data/eng/test.tsv
      - data/fra/dev.tsv
      - data/fra/test.tsv
      - data/hau/dev.tsv
      - data/hau/test.tsv
      - data/lug/train.tsv
      - data/lug/dev.tsv
      - data/lug/test.tsv
      - data/yor/train.tsv
      - data/yor/dev.tsv
      - data/yor/test.tsv
    digest: 42cb3ba8f3c04ce049b59f7c4403e5805c66b8257588774da27c491e190bc2d9
