# Types of dependency bigram, in sets. The config's `parsing.patterns` names the set to use, for both languages.
#
# head, dependent   the UD tags that each end of the arc may have
# labels            the relations that the arc may have
# turned            put the dependent first. UD hangs a preposition from its noun; here the preposition is the head
#
# A key that is left out allows anything.

# The paper's patterns for Malagasy. They need no labels, which projection gets wrong more often than arcs.
by-tag:
  verb-noun: {head: [VERB], dependent: [NOUN, PROPN, PRON]}
  preposition-noun: {head: [NOUN, PROPN], dependent: [ADP], turned: true}
  noun-modifier: {head: [NOUN], dependent: [ADJ, DET, PART, NUM, NOUN]}

# After the authors' patterns for Spanish. UD already skips "de" and "of" between two nouns.
by-label:
  verb-subject: {head: [VERB], dependent: [NOUN, PROPN, PRON], labels: [nsubj]}
  verb-object: {head: [VERB], dependent: [NOUN, PROPN, PRON], labels: [obj, iobj, obl]}
  preposition-noun: {head: [NOUN, PROPN], dependent: [ADP], turned: true}
  noun-modifier: {head: [NOUN, PROPN], dependent: [ADJ, NUM, NOUN, PROPN], labels: [amod, nummod, nmod, compound]}
