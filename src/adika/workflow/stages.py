"""The function behind each rule. `adika stage NAME` calls it with the rule's settings and files."""

STAGES = {
    "download": "adika.corpus.download:download",
    "generate-demo": "adika.corpus.demo:generate_demo",
    "prepare-set": "adika.corpus.prepare:prepare_set",
    "prepare-parallel": "adika.corpus.prepare:prepare_parallel",
    "prepare-monolingual": "adika.corpus.prepare:prepare_monolingual",
    "learn-casing": "adika.corpus.casing:learn_casing",
    "count-adjacent": "adika.corpus.bigrams:count_adjacent",
    "estimate-lm": "adika.lm.estimate:build_language_model",
    "train": "adika.systems.train:train_system",
    "extract-phrases": "adika.phrases.build:build_phrases",
    "assemble": "adika.translate.assemble:assemble_model",
    "tune": "adika.translate.tune:tune_model",
    "translate-sets": "adika.translate.translator:translate_sets",
    "choose-run": "adika.evaluate.scores:choose_run",
    "score": "adika.evaluate.scores:score_systems",
    "score-words": "adika.evaluate.words:score_words",
    "report": "adika.evaluate.report:write_report",
}
