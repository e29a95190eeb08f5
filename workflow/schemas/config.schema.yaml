$schema: https://json-schema.org/draft/2020-12/schema
description: An experiment. A key that is left out takes the default given here.
type: object
additionalProperties: false
required: [experiment, languages]
dependentRequired: {published: [pairs]}
if: {required: [task], properties: {task: {const: alignment}}}
then: {required: [tune, test]}
else: {required: [train]}
properties:
  experiment:
    description: The name of the folder under results/.
    $ref: "#/$defs/name"
  task:
    description: >-
      `translation` scores BLEU. `alignment` scores links: the tune and test sets have gold links, and their text,
      split at blanks, is aligned along with any `train`.
    enum: [translation, alignment]
    default: translation
  headline:
    description: >-
      The metric that the report leads with. The default is sacrebleu's. Where the references are tokenised, give
      `bleu`, which evens that out.
    enum: [bleu-cased, chrf-cased, chrf++, bleu, chrf]
    default: bleu-cased
  seed:
    description: The one seed. The same inputs and seed give the same outputs, on any number of threads.
    type: integer
    minimum: 0
    default: 1
  mirrors:
    description: Folders of NAME.tar.xz to try before a data set's origin. One that is not there is passed over.
    type: array
    items: {type: string}
    default: [../shared/corpora]
  engine:
    description: What makes the language model and the phrase tables, tunes and decodes.
    enum: [adika, moses]
    default: adika
  moses:
    description: For that engine, the folder of a built Moses, which holds bin/ and scripts/.
    type: string
  languages:
    description: Language codes. They choose built-in tokeniser settings, and the sides of a table, a TMX or a zip.
    type: object
    additionalProperties: false
    required: [source, target]
    properties:
      source: {type: string, description: The language to translate from.}
      target: {type: string, description: The language to translate into.}
  tokenisers:
    description: How each side's raw text is split. A key here overrides the built-in one for that language.
    type: object
    additionalProperties: false
    default: {}
    properties:
      source: {$ref: "#/$defs/tokeniser"}
      target: {$ref: "#/$defs/tokeniser"}
  pairs:
    description: >-
      [Several pairs](experiments.md#several-pairs) in one run, by name. Each holds keys that override the rest of the
      config, and writes to results/EXPERIMENT/NAME/. Any key may stand in one but `experiment`, `mirrors`, `pairs`
      and `published`.
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      properties:
        both_ways:
          description: Whether the pair also runs with its sides exchanged. en-hau then gives hau-en too.
          type: boolean
          default: false
  published:
    description: Other people's scores on the test sets of `pairs`, to show beside yours.
    type: object
    additionalProperties: false
    required: [credit, scores]
    properties:
      credit: {type: string, description: Where the scores come from. The page says it under the table.}
      scores:
        description: >-
          By system, direction and metric, as in `{M2M-100: {en-hau: {bleu-cased: 15.0}}}`. The metrics are those of
          scores.tsv.
        type: object
        propertyNames: {type: string, pattern: "^[^\\x00-\\x1f]+\\Z"}
        additionalProperties:
          type: object
          additionalProperties:
            type: object
            propertyNames: {enum: [bleu, chrf, bleu-cased, chrf-cased, chrf++, f1, precision, recall]}
            additionalProperties: {type: number, minimum: 0, maximum: 100}

  train:
    description: The parallel text.
    $ref: "#/$defs/parallel"
    default: []
  word_lists:
    description: >-
      Files with a source word or phrase and its translation in each row, in any format of `train`. They join the
      parallel text.
    type: array
    items:
      type: object
      additionalProperties: false
      required: [files]
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        files: {type: string, description: "A file, folder, pattern or URL."}
        columns: {$ref: "#/$defs/columns"}
        turned: {$ref: "#/$defs/turned"}
        documents: {$ref: "#/$defs/documents"}
        lines: {$ref: "#/$defs/lines"}
    default: []
  hold_out:
    description: The most lines of a set that is held out. It never takes more than a tenth of the training pairs.
    type: object
    additionalProperties: false
    default: {}
    properties:
      tune: {$ref: "#/$defs/count", default: 500, description: Where `tune` is not given.}
      test: {$ref: "#/$defs/count", default: 1000, description: Where `test` is not given.}
  tune:
    description: The pairs on which the decoder's weights are tuned. Without it, they are held out of `train`.
    $ref: "#/$defs/parallel"
  test:
    description: Test sets by name. The set `all` joins them in this order. Without it, the set `held-out` is drawn from `train`.
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/parallel"}
  monolingual:
    description: Untranslated text. Both sides are deciphered, and the target's also feeds the language model.
    type: object
    additionalProperties: false
    default: {}
    properties:
      source: {$ref: "#/$defs/monolingual", default: [], description: Best like the text that will be translated.}
      target: {$ref: "#/$defs/monolingual", default: [], description: Best on the same topics.}
  dictionary:
    description: Bilingual dictionaries that score the lexicons. Nothing trains on them.
    type: array
    default: []
    items:
      type: object
      additionalProperties: false
      required: [files]
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        files: {type: string, description: "A file, folder, pattern or URL."}
        format:
          description: >-
            pairs, the default, for a word list; hunalign, for lines of
            `target @ source`; or glosses, for JSON of the form {word: {language: "gloss,gloss"}}.
          enum: [pairs, hunalign, glosses]
        columns: {$ref: "#/$defs/columns"}
  clean:
    type: object
    additionalProperties: false
    default: {}
    properties:
      max_tokens:
        description: A training pair with a longer side is dropped.
        type: integer
        minimum: 1
        maximum: 2000
        default: 80
      max_ratio:
        description: A training pair with one side more than this many times as long as the other is dropped.
        type: number
        minimum: 1
        default: 9

  systems:
    description: >-
      The systems to run, from resources/systems.yaml and `recipes`. They are compared with `baseline`, or
      with the first where it is not listed. NAME-placebo is NAME with `shuffled: true`.
    type: array
    minItems: 1
    uniqueItems: true
    items: {$ref: "#/$defs/name"}
    default: [baseline, disjoint, joint, joint-plus]
  recipes:
    description: Systems of your own, by name.
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        extends:
          description: The system whose keys this one starts from.
          type: string
        schedule:
          description: Phases of EM. The steps of a phase add their counts in each iteration.
          type: array
          minItems: 1
          items:
            type: object
            additionalProperties: false
            required: [steps, iterations]
            properties:
              steps: {enum: [[model1], [hmm], [decipher], [model1, decipher], [hmm, decipher]]}
              iterations: {type: integer, minimum: 1}
        links:
          description: >-
            `forward` draws links from t(source|target), and `reverse` from t(target|source). The others
            train both and join their links.
          enum: [forward, reverse, intersection, union, grow-diag, grow-diag-final, grow-diag-final-and]
        agreement:
          description: Train as joint-plus does, in place of `schedule` and `links`.
          type: object
          additionalProperties: false
          properties:
            threshold:
              description: >-
                A link is kept if its probability is above this. The default is 0.4 with the classifier, and else 0.3.
              $ref: "#/$defs/share"
        classifier:
          description: >-
            With `agreement`, whether [the link classifier](aligning.md#how-links-are-found) draws the links. By default it
            does for the alignment task, and does not for translation.
          type: boolean
        encoder:
          description: >-
            With `agreement`, [a pretrained encoder](aligning.md#with-an-encoder) whose similarities join the prior: a
            Hugging Face model's name, or a folder.
          type: string
        encoder_layer:
          description: The layer whose vectors are compared, from 1. The default is the middle one.
          $ref: "#/$defs/count"
        program:
          description: An outside aligner to run, in place of `schedule`. It aligns afresh for each tuning run.
          enum: [eflomal]
        prefix:
          description: With `program`, align only this many letters from the start of each word. 0 is all.
          type: integer
          minimum: 0
        induce:
          description: >-
            With `program` or `links_file`, whether to induce a lexicon from the links and the monolingual text, as
            joint-plus does.
          type: boolean
        links_file:
          description: >-
            Links to use in place of training, with a line for each line of
            results/EXPERIMENT/common/train.source.
          type: string
        second_table:
          description: Whether the decoder gets the system's lexicon as a second table.
          type: boolean
        weighted:
          description: >-
            Whether phrases get four more scores, from counts in which a line weighs more the more it is like the
            monolingual text. It does nothing unless both languages have such text.
          type: boolean
        features:
          description: >-
            The decoder's [optional features](method.md#optional-features), by name. The engine `moses` has none.
          type: array
          uniqueItems: true
          items: {type: string}
        pretrained:
          description: >-
            Further features, each with [its pretrained model](experiments.md#pretrained-models): a Hugging Face model's name, or a
            folder. They join those of the system that it extends, and null takes one away.
          type: object
          propertyNames: {enum: [causal-lm, encoder-match, encoder-lexicon]}
          additionalProperties: {type: [string, "null"]}
        without:
          description: >-
            A part of joint-plus to take away, or the name of one of its `features`. null is none.
          anyOf:
            - enum: [null, aligner, stems, spelling, vectors, forms, weighting, second-table, features, monolingual]
            - type: string
        parallel_share:
          description: Train on this share of the parallel text's lines, chosen at random.
          type: number
          exclusiveMinimum: 0
          maximum: 1
        monolingual_tokens:
          description: Learn from this many tokens of each monolingual text, in lines chosen at random. null is all.
          type: [integer, "null"]
          minimum: 1
        target_tokens:
          description: The same, for the target's bigrams alone, in a system that deciphers them.
          type: [integer, "null"]
          minimum: 1
        shuffled:
          description: Shuffle the words of the monolingual text that is deciphered or translated, so they carry nothing.
          type: boolean
        swap: {$ref: "#/$defs/swap"}
        e_step: {$ref: "#/$defs/e_step"}
        samples: {$ref: "#/$defs/samples"}
        list_size: {$ref: "#/$defs/count"}
        alpha: {$ref: "#/$defs/alpha"}
        bigrams: {$ref: "#/$defs/bigrams"}
        null_probability: {$ref: "#/$defs/share"}
        link_smoothing: {type: number, minimum: 0}
        floor: {$ref: "#/$defs/share"}
        top_k: {$ref: "#/$defs/count"}
        max_count: {type: integer, minimum: 0}
        candidates: {$ref: "#/$defs/count"}
        rounds: {type: integer, minimum: 0}
        round_tokens: {$ref: "#/$defs/count"}
  studies:
    description: Sweeps by name. They run only when asked for, by the target `studies`.
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [systems, vary, values]
      properties:
        systems: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/name"}}
        vary:
          description: A key of the systems' recipes.
          type: string
          not: {enum: [extends, schedule, agreement, links_file]}
        values: {type: array, minItems: 1, uniqueItems: true}
        translate:
          description: The values that are also tuned and scored by BLEU.
          type: array
  report_studies:
    description: Studies that the report shows, and that therefore run with it.
    type: array
    uniqueItems: true
    items: {type: string}
    default: []

  alpha:
    description: >-
      The mass of the monolingual counts in joint training, as a multiple of the parallel counts'. The default is 1
      for the translation task and 30 for alignment.
    $ref: "#/$defs/alpha"
  bigrams:
    description: What is deciphered. The default is dependency where `parsers.target` is given, and else adjacent.
    $ref: "#/$defs/bigrams"
  parsers:
    description: What the parsers learn from and are scored on. The source's needs nothing but the target's.
    type: object
    additionalProperties: false
    default: {}
    dependentRequired: {source: [target], source-full: [target]}
    properties:
      target:
        description: The target language's parser, from either a treebank or a trained Stanza model.
        $ref: "#/$defs/one_origin"
        additionalProperties: false
        properties:
          treebank: {$ref: "#/$defs/annotated"}
          stanza: {$ref: "#/$defs/stanza"}
          test: {$ref: "#/$defs/parser_tests"}
      source:
        type: object
        additionalProperties: false
        properties:
          treebank:
            description: >-
              Gold trees. With them, `source-seed` is trained on these alone and `source-projected` on the
              projected trees alone, to compare with `source`, which gets both.
            $ref: "#/$defs/annotated"
          corrected:
            description: Projected trees that you have corrected. `source` takes them as gold.
            $ref: "#/$defs/annotated"
          tagged:
            description: Tagged sentences, for the tagger.
            $ref: "#/$defs/annotated"
          dictionaries:
            description: Words with the tags that they may take. The first dictionary to list a word decides.
            $ref: "#/$defs/annotated"
          test: {$ref: "#/$defs/parser_tests"}
      source-full:
        description: A parser for the monolingual source text, in place of `source`, where a large treebank exists.
        $ref: "#/$defs/one_origin"
        additionalProperties: false
        properties:
          treebank: {$ref: "#/$defs/annotated"}
          stanza: {$ref: "#/$defs/stanza"}
  parsing:
    type: object
    additionalProperties: false
    default: {}
    properties:
      training_tokens:
        description: Tokens that a parser reads in training, over all epochs. Its tagger reads half as many.
        $ref: "#/$defs/count"
        default: 1000000
      max_epochs:
        description: The most passes over a small treebank.
        $ref: "#/$defs/count"
        default: 60
      min_coverage:
        description: A projected tree is kept if this share of its words have a sure arc.
        $ref: "#/$defs/share"
        default: 0.3
      patterns:
        description: The set of bigram types, from resources/patterns.yaml.
        type: string
        default: by-tag
      shards:
        description: The number of jobs that each monolingual text is parsed in.
        $ref: "#/$defs/count"
        default: 6
      budget:
        description: The most tokens of each monolingual text to parse, from lines chosen at random. null is all.
        type: [integer, "null"]
        minimum: 1
        default: null
  alignment:
    type: object
    additionalProperties: false
    default: {}
    properties:
      null_probability:
        description: The HMM's probability of a link to NULL.
        $ref: "#/$defs/share"
        default: 0.2
      link_smoothing:
        description: >-
          Added to the count of every word pair when links are drawn, so that a rare target word does not
          collect the source words that nothing else explains. EM itself is not smoothed.
        type: number
        minimum: 0
        default: 0.03
  decipherment:
    type: object
    additionalProperties: false
    default: {}
    properties:
      vocabulary:
        description: Bigrams are kept among this many of each language's commonest words.
        $ref: "#/$defs/count"
        default: 20000
      e_step:
        description: "`exact` takes time in proportion to the square of the vocabulary. `sampled` is the paper's."
        $ref: "#/$defs/e_step"
        default: exact
      samples:
        description: The sampler's N, its samples of each distinct bigram in an iteration. Each takes 8 bytes.
        $ref: "#/$defs/samples"
        default: 20
      list_size:
        description: The sampler's K, the length of a context's list of likely words.
        $ref: "#/$defs/count"
        default: 2000
      swap:
        description: With adjacent bigrams, the probability that two target words change places in the source.
        $ref: "#/$defs/swap"
        default: 0.3
      floor:
        description: The share of t that is spread over all source words before the first decipherment step.
        $ref: "#/$defs/share"
        default: 0.1
      top_k:
        description: Counts kept one by one for a source word, besides its pairs in the parallel text.
        $ref: "#/$defs/count"
        default: 100
      max_count:
        description: The second table covers words that the parallel text has at most this many times.
        type: integer
        minimum: 0
        default: 5
      candidates:
        description: Translations of a word in the second table. The lexicon holds at most 20.
        $ref: "#/$defs/count"
        default: 10
      rounds:
        description: >-
          The most [rounds of back-translation](method.md#joint-plus), for a system with the feature `rounds`. They stop
          sooner if the tune score does not rise. Each takes new lines, so more rounds suit more cores. 0 is none.
        type: integer
        minimum: 0
        default: 2
      round_tokens:
        description: The most tokens of each monolingual text that one round translates.
        $ref: "#/$defs/count"
        default: 800000
  phrases:
    type: object
    additionalProperties: false
    default: {}
    properties:
      max_length:
        description: The most words in a phrase.
        type: integer
        minimum: 1
        maximum: 8
        default: 7
      good_turing:
        description: Whether phrase counts are discounted.
        type: boolean
        default: true
  language_model:
    type: object
    additionalProperties: false
    default: {}
    properties:
      order: {description: The longest n-gram., type: integer, minimum: 1, maximum: 9, default: 5}
      prune:
        description: >-
          For each order, n-grams seen at most this often are left out. The last count holds for higher
          orders too.
        type: array
        items: {type: integer, minimum: 0}
        default: [0, 0, 1]
      ngrams:
        description: The most n-grams of two words or more. Those that matter least are left out. Each takes about 15 bytes.
        $ref: "#/$defs/count"
        default: 3000000
  decoder:
    type: object
    additionalProperties: false
    default: {}
    properties:
      distortion_limit:
        description: The longest jump between source phrases.
        type: integer
        minimum: 0
        maximum: 50
        default: 6
      pop_limit:
        description: Hypotheses made for each number of covered words.
        type: integer
        minimum: 1
        maximum: 20000
        default: 120
      table_limit:
        description: Translations of a phrase that are tried from each table.
        $ref: "#/$defs/count"
        default: 20
  tuning:
    type: object
    additionalProperties: false
    default: {}
    properties:
      runs:
        description: Tuning runs a system, each from its own seed.
        $ref: "#/$defs/count"
        default: 3
      iterations:
        description: Rounds of decoding and optimising in a run. 0 keeps the default weights.
        type: integer
        minimum: 0
        default: 16
      metric:
        description: >-
          What tuning maximises. `chrf` counts precision and recall alike. `mean` is the mean of the other two, less a
          cost for straying from the references' length and for losing names. The engine `moses` takes BLEU.
        enum: [bleu, chrf, mean]
        default: mean
      nbest:
        description: Translations of a sentence that each round looks at.
        type: integer
        minimum: 1
        maximum: 1000
        default: 100
      restarts:
        description: For the engine `moses`, random starting points in each round besides the current weights.
        type: integer
        minimum: 0
        default: 5
  memory:
    description: >-
      The [budget](experiments.md#large-text) in gigabytes, for each two cores that a run uses. It sets the size of the
      samples of monolingual text.
    type: number
    exclusiveMinimum: 0
    maximum: 40
    default: 4
  monolingual_shards:
    description: The number of jobs that each language's monolingual text is prepared in. It changes no result.
    $ref: "#/$defs/count"
    default: 2
  decoding_shards:
    description: The number of jobs that the sets are translated in, for each tuning run. It changes no result.
    $ref: "#/$defs/count"
    default: 2
  resource_scale:
    description: >-
      Multiplies the memory and time that each rule asks a cluster for. 1 suits a million tokens of parallel text
      and a hundred million of monolingual text. A `memory` above 4 raises them too.
    type: number
    exclusiveMinimum: 0
    default: 1
  resamples:
    description: Bootstrap samples behind the intervals and p-values.
    type: integer
    minimum: 100
    default: 2000

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]*$"}
  count: {type: integer, minimum: 1}
  share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  alpha: {type: number, exclusiveMinimum: 0}
  swap: {type: number, minimum: 0, maximum: 1}
  e_step: {enum: [exact, sampled]}
  samples: {type: integer, minimum: 2, maximum: 1000}
  bigrams: {enum: [dependency, adjacent]}
  tokeniser:
    type: object
    additionalProperties: false
    properties:
      split:
        description: >-
          `words` splits words from marks. `pieces` also cuts a script without blanks, such as Chinese or Thai, into
          learned word pieces, and `characters` cuts it into letters. `blanks` is for text that is already tokenised.
          The default is `pieces` for text in such a script whose words are not yet apart, and else `words`.
        enum: [words, pieces, blanks, characters]
      letters:
        description: >-
          The marks and symbols that are letters, such as `"+·'"`. An empty string is none. By default they are found
          from the text, and `adika check` names them.
        type: string
      apostrophe_is_letter:
        description: Keep an apostrophe at either end of a word too, as in `ja'`. One inside a word always stays. By default, whether it is among the `letters`.
        type: boolean
      elision:
        description: Letters after which an apostrophe ends a word, as in `l'eau`. By default they are found from the text.
        type: string
      clitics:
        description: Endings that are words of their own, such as `'s`.
        type: array
        items: {type: string, minLength: 1}
      abbreviations:
        description: Words that keep their full stop, beside the titles and initials that are found from the text.
        type: array
        items: {type: string, minLength: 1}
      negation:
        description: >-
          Words that negate, such as `not`. A list for either language is enough, and the other's negation is learned
          from it. Some widely translated languages have one built in.
        type: array
        items: {type: string, minLength: 1}
  one_origin: {type: object, oneOf: [{required: [treebank]}, {required: [stanza]}]}
  stanza:
    description: "Arguments of stanza.Pipeline, such as {lang: en}. The text reaches it already tokenised."
    type: object
    required: [lang]
  parser_tests:
    description: Annotated test sets by name.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/annotated"}
  annotated:
    type: array
    minItems: 1
    items:
      type: object
      additionalProperties: false
      required: [files]
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        files: {type: string, description: "A file, folder, pattern or URL."}
        listed:
          description: A file that lists which of the matching files to take, by the ends of their paths.
          type: string
        sentences:
          description: Take only this many sentences from the start.
          $ref: "#/$defs/count"
        format:
          description: >-
            conllu, the default; tagged, for lines of word|TAG; word-list, for a word and a tag on each line;
            or intent, for the records of the INTENT project.
          enum: [conllu, tagged, word-list, intent]
  dataset:
    description: A name from resources/datasets.yaml. Without it, patterns start at the working folder.
    type: string
  documents:
    description: Which of the matching files to take, counting from 1 in name order.
    enum: [all, odd, even]
  turned:
    description: Whether this is written for the opposite direction. It is read so, and its sides are then exchanged.
    type: boolean
  lines:
    description: Take only this many lines from the start.
    $ref: "#/$defs/count"
  columns:
    description: >-
      The source's column and the target's, each by its name, language code or number from 1. The default is those
      that `languages` name, or else the only two. For a file with no header, `[target, source]` says what its
      columns hold, and a third may be `links`, whose first number belongs to the earlier column.
    type: array
    anyOf:
      - enum: [[source, target], [target, source], [source, target, links], [target, source, links]]
      - {minItems: 2, maxItems: 2, uniqueItems: true, items: {type: [string, integer], minLength: 1, minimum: 1}}
  parallel:
    type: array
    minItems: 1
    items:
      description: Either `source` and `target`, whose files are paired in name order, or `files`.
      type: object
      additionalProperties: false
      if: {required: [files]}
      then:
        propertyNames: {enum: [dataset, files, columns, format, turned, documents, lines]}
        properties: {format: {enum: [pairs, tmx, opus, xlsx, jsonl, xliff, po, lift]}}
      else: {required: [source, target], properties: {format: {enum: [ebible, documents]}}}
      dependentRequired: {columns: [files]}
      dependentSchemas:
        links: {properties: {format: {enum: [ebible]}, turned: {const: false}}}
        turned: {properties: {columns: {items: {not: {const: links}}}}}
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        source: {type: string, description: "Source sentences, one a line, or books in USFM."}
        target: {type: string, description: "Their translations, line for line or verse for verse."}
        links:
          description: Gold links for the alignment task, as i-j lines, source first and from 0. i?j is a possible link.
          type: string
        files:
          description: Files that hold both sides.
          type: string
        format:
          description: >-
            `pairs` has `|||`, a tab, a comma or a semicolon between its cells, and `opus` is a zip. `ebible` is for
            `source` and `target`, where a blank line is a missing verse. So is `documents`: their files are matched
            by name, and their sentences as by `adika pair`. By default a file's content or name tells.
          enum: [pairs, tmx, opus, xlsx, jsonl, xliff, po, lift, ebible, documents]
        columns: {$ref: "#/$defs/columns"}
        turned: {$ref: "#/$defs/turned"}
        documents: {$ref: "#/$defs/documents"}
        lines: {$ref: "#/$defs/lines"}
  monolingual:
    type: array
    items:
      description: Files of one sentence a line, or with a column of text.
      type: object
      additionalProperties: false
      required: [files]
      properties:
        dataset: {$ref: "#/$defs/dataset"}
        files: {type: string, description: "A file, folder, pattern or URL."}
        column:
          description: >-
            In a table or in JSON lines, the column of the text, by its name, language code or number from 1. The
            default is that of this side's language, or else `text`.
          type: [string, integer]
          minLength: 1
          minimum: 1
        documents: {$ref: "#/$defs/documents"}
        lines: {$ref: "#/$defs/lines"}
