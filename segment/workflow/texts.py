"""Learning from the sample how texts become features: their language, terms and weights."""

import re

import numpy as np

from segment import limits
from segment.errors import SegmentError
from segment.methods.arrays import Floats
from segment.methods.terms import TermCounts, count_terms, frequent, inverse_frequencies
from segment.methods.tokens import term_key
from segment.model.text import TextBasis, answered
from segment.notices import Notice
from segment.sources.cells import word_key
from segment.study.loading import yaml_line
from segment.study.schema import Language
from segment.workflow.intake import Intake
from segment.workflow.preparation import Learnt, centres_and_spreads, rows_to_fit

_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


def learn_texts(intake: Intake, weights: Floats) -> Learnt:
    study, given = intake.study, intake.study.text
    assert given and given.column
    if study.prepare.center_rows or isinstance(study.prepare.log, list):
        raise SegmentError("`prepare.center_rows` and `prepare.log` are for columns; texts have `text.weighting`.")
    texts = answered(intake.rows.sample[given.column])
    language = given.language or _language(texts)
    unit = given.unit or ("nouns" if language == "ja" else "words")
    every = _without(count_terms(texts, language=language, unit=unit), given.stop_words, language, unit)
    counted = frequent(every, None if given.terms == "all" else given.terms)
    if len(texts) * len(counted.terms) > limits.MOST_TERM_CELLS:
        raise SegmentError(
            f"{len(texts):,} texts by {len(counted.terms):,} terms is over the limit of {limits.MOST_TERM_CELLS:,} "
            f"cells. Set `text.terms` to {limits.MOST_TERM_CELLS // len(texts):,} or fewer."
        )
    answers = TextBasis.answers(counted)
    fitted = rows_to_fit(study, answers, weights)
    basis = TextBasis(
        column=given.column,
        language=language,
        unit=unit,
        weighting=given.weighting,
        terms=counted.terms,
        inverse_frequencies=tuple(inverse_frequencies(counted.counts)),
    )
    facts = {"count": len(counted.terms), "weighting": given.weighting}
    more = yaml_line(text={"terms": 2 * len(counted.terms)})
    log = [Notice(f"terms_{unit}", facts, more if len(counted.terms) < len(every.terms) else None)]
    if study.prepare.scale in ("zscore", "range"):
        centres, spreads = centres_and_spreads(
            basis.filled(answers.values[fitted]), weights[fitted], study.prepare.scale
        )
        basis = basis.replace(centres=tuple(centres), spreads=tuple(spreads))
        log.append(Notice(f"scale_{study.prepare.scale}", fix=yaml_line(prepare={"scale": "none"})))
    study = study.replace(text=given.replace(language=language, unit=unit))
    return Learnt(study, basis, answers, tuple(log))


def _without(counted: TermCounts, stop_words: list[str], language: str, unit: str) -> TermCounts:
    if not stop_words:
        return counted
    stopped = {term_key(word_key(word), language, unit) for word in stop_words}
    kept = [at for at, term in enumerate(counted.terms) if term_key(word_key(term), language, unit) not in stopped]
    return TermCounts(tuple(counted.terms[at] for at in kept), counted.counts[:, kept])


def _language(texts: list[str]) -> Language:
    starts = [text[:200] for text in texts[:: len(texts) // 1_000 + 1] if text]
    return "ja" if starts and np.mean([bool(_JAPANESE.search(start)) for start in starts]) > 0.3 else "en"
