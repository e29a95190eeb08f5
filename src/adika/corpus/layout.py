"""The names and the format version of the folders that users keep: a translator's model, and a saved aligner."""

FORMAT = 1
MANIFEST, ALIGNER_MANIFEST = "adika.json", "aligner.json"
CONFIGURATION, CASING = "moses.ini", "casing.txt"
LEXICON, INDUCED, EXAMPLES = "lexicon.tsv", "induced.tsv", "examples.tsv.gz"
