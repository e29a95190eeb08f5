"""The names and the format version of the folders that users keep: a translator's model, and a saved aligner."""

FORMAT = 3
MANIFEST, ALIGNER_MANIFEST = "adika.json", "aligner.json"
CONFIGURATION, TOKENISERS = "moses.ini", ("tokeniser.source.json", "tokeniser.target.json")
LEXICON, INDUCED, FEATURES, EXAMPLES = "lexicon.tsv", "induced.tsv", "features.json", "examples.tsv.gz"
CORRECTIONS, CHANCES = "corrections.jsonl", "chances.npy"
