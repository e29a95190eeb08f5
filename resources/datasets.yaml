# Where each data set comes from, and how to read it.
#
# origin.paths    patterns in which * stops at /
# origin.digest   the SHA-256 of what sha256sum prints for those files, in byte order of their paths
# reading         escaped: the text has XML escapes such as &apos;
#                 wrapped: paragraphs are wrapped, and a word was lost at each wrap
#                 rewrite: regular expressions applied to each line in turn, in the files that match `files`

muri:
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
