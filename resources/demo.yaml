# The demo's two generated languages. The source is verb-object-subject, and the target subject-verb-object.
# Verbs prefer some subjects and objects, and nouns some adjectives, so a word's neighbours tell what it means.
# A fifth of the content words never occur in the parallel text, and a quarter are cognates.

classes: {NOUN: 120, VERB: 50, ADJ: 40, ADP: 6, DET: 3}
content: [NOUN, VERB, ADJ]
# The number of dependents that a head prefers in each role.
favourites: 6
# The order of a head, written *, and its dependents.
orders:
  source: [case, det, "*", amod, obj, obl, nsubj]
  target: [case, det, amod, nsubj, "*", obj, obl]
# The source's and the target's consonants, vowels and syllables in a stem.
alphabets: [[fhkmnrtvz, aio, 3], [bcdglpsw, aeou, 2]]
# How the source spells a cognate's letters.
sound_changes: {c: k, u: o, w: v}
# The source's prefix and the target's suffix: for the plain form, then for any inflected one.
affixes:
  NOUN: [["", ""], [zi, s]]
  VERB: [[mi, ""], [ni, d]]
  ADJ: [[a, ""]]
# The share of nouns and verbs in a text that are inflected.
inflected: 0.1

# Sentences
bitexts: {train: 600, tune: 100, test: 200}
monolingual: 20000
treebanks: {train: 600, test: 100}
