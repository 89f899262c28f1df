"""The choice of k: the sweep against the twins, and why each other k was rejected."""

from segment.document import Block, Chart, Hint, Lines, Paragraph, Section, Series, Table
from segment.methods.choice import LOWEST_STABILITY
from segment.render.numbers import written
from segment.report.parts import Words, each_defined
from segment.workflow.findings import Findings, Step

_MOST_TINY_ROWS = 200


def section(findings: Findings) -> Section:
    words = Words(findings, "choice")
    blocks: list[Block] = [Paragraph(rule_as_applied(findings, words))]
    if len(findings.sweep) > 1:
        blocks += _charts(findings, words)
    blocks += [_sweep(findings, words), _sizes(findings, words)]
    if any(step.tiny for step in findings.sweep):
        blocks.append(_tiny(findings, words))
    return Section("choice", words("title"), tuple(blocks))


def why_this_k(findings: Findings) -> str:
    words, choice, settings = Words(findings, "choice"), findings.choice, findings.study.segments
    if findings.k_is_fixed:
        fixed = words("fixed", k=findings.k)
        if settings.height is not None:
            fixed = words("fixed_height", k=findings.k, height=f"{settings.height:g}")
        sentences = [fixed]
        if len(findings.sweep) > 1:
            sentences.append(words("rule_agrees" if choice.k == findings.k else "rule_differs", k=choice.k))
    else:
        untested = not _uses_stability(findings) and choice.reason in ("only_one", "mixture", "clearest_break")
        sentences = [words(f"reason_{choice.reason}{'_untested' if untested else ''}", k=choice.k)]
        if choice.runner_up is not None:
            sentences.append(words("runner_up", k=choice.runner_up))
    if settings.rule != "r_squared" and len(findings.sweep) > 1:
        sentences.append(words("plain_agrees" if choice.plain_k == findings.k else "plain_differs", k=choice.plain_k))
    return words.sentences(sentences)


def rejection(findings: Findings, step: Step) -> str | None:
    """Why this k is not the answer; None for the one that is."""
    if step.k == findings.k:
        return None
    words = Words(findings, "choice")
    facts = _limits(findings)
    if step.stability is not None and step.stability >= _lowest_stability(findings):
        facts["min_stability"] = facts["minimum"]  # it passed the first bar, and fell at the verdict's
    stability = written(step.stability, "decimal")
    return words(
        f"rejected_{_fault(findings, step)}",
        best=findings.choice.k,
        k=findings.k,
        share=f"{min(step.shares):.1%}",
        count=min(step.sizes),
        stability=written(step.stability, "precise") if stability == facts["min_stability"] else stability,
        **facts,
    )


def _fault(findings: Findings, step: Step) -> str:
    """The rule's reason, narrowed down where the sweep shows which part of it applies."""
    choice = findings.choice
    if step.k not in choice.rejected:
        return "overruled" if step.k == choice.k else "out_of_range"
    reason = choice.rejected[step.k]
    if reason == "too_small" and min(step.sizes) < findings.study.segments.min_size:
        return "too_few"
    best = next(other for other in findings.sweep if other.k == choice.k)
    if reason == "worse_mixture" and step.stability is not None and best.stability is not None:
        if step.stability < best.stability:
            return "less_stable"
        if step.k < best.k:  # as stable and simpler, so only the fit can have lost
            return "poorer_fit"
    return reason


def rule_as_applied(findings: Findings, words: Words) -> str:
    """The rule's conditions, then the branch of it that decided. The methods paragraph words the same keys."""
    choice, uses_stability = findings.choice, _uses_stability(findings)
    branch = {"clearest_break": "break"}.get(choice.reason, choice.reason) if choice.qualified else "unqualified"
    if branch not in ("elbow", "unqualified") and not uses_stability:
        branch += "_untested"
    keys = ("rule_size_and_stability" if uses_stability else "rule_size", f"rule_{branch}")
    return words.sentences(words(key, k=choice.k, **_limits(findings)) for key in keys)


def _uses_stability(findings: Findings) -> bool:
    return findings.study.segments.rule == "auto" and findings.chosen.stability is not None


def _lowest_stability(findings: Findings) -> float:
    return min(findings.study.stability.minimum, LOWEST_STABILITY)


def _limits(findings: Findings) -> dict[str, object]:
    return {
        "min_share": f"{100 * findings.study.segments.min_share:g}%",
        "min_size": findings.study.segments.min_size,
        "min_stability": written(_lowest_stability(findings), "decimal"),
        "minimum": written(findings.study.stability.minimum, "decimal"),
    }


def _charts(findings: Findings, words: Words) -> list[Chart]:
    sweep, ks = findings.sweep, [step.k for step in findings.sweep]

    def chart(key: str, values: list[float | None], *others: Series, threshold: float | None = None) -> Chart:
        series = (Series(words("data"), each_defined(values)), *others)
        lines = Lines(ks, series, "decimal", words("k_axis"), words(f"columns.{key}"), findings.k, threshold)
        note = words(f"{key}_twin_note" if others else f"{key}_note", **_limits(findings))
        return Chart(f"sweep_{key}", words(f"{key}_chart"), lines, note, half=True, on_deck=True)

    twin = [Series(words("twins"), _twin_r_squared(findings), muted=True)] if findings.twins else []
    fit = chart("r_squared", [step.r_squared for step in sweep], *twin)
    if findings.chosen.stability is None:
        return [fit, chart("semipartial_r_squared", [step.semipartial_r_squared for step in sweep])]
    return [fit, chart("stability", [step.stability for step in sweep], threshold=findings.study.stability.minimum)]


def _twin_r_squared(findings: Findings) -> list[float | None]:
    return each_defined([findings.twins.r_squared.get(step.k) if findings.twins else None for step in findings.sweep])


def _sweep(findings: Findings, words: Words) -> Table:
    sweep = findings.sweep
    marked = [Hint(strong=True) if step.k == findings.k else None for step in sweep]
    tested = findings.chosen.stability is not None
    columns = (
        words.column("k", "plain", [step.k for step in sweep], hints=marked),
        words.column("r_squared", "precise", [step.r_squared for step in sweep], hints=marked),
        words.column(
            "twin_r_squared", "precise", _twin_r_squared(findings), hints=marked, on_page=bool(findings.twins)
        ),
        words.column("semipartial_r_squared", "precise", [s.semipartial_r_squared for s in sweep], hints=marked),
        words.column("stability", "decimal", [step.stability for step in sweep], hints=marked, on_page=tested),
        words.column("smallest_share", "percent", [min(step.shares) for step in sweep], hints=marked),
        words.column("sizes", "text", [", ".join(map(str, step.sizes)) for step in sweep], hints=marked),
        words.column("outcome", "text", [rejection(findings, s) or words("chosen") for s in sweep], hints=marked),
    )
    return Table("sweep", words("sweep"), columns, words("sweep_note"), on_deck=True)


def _sizes(findings: Findings, words: Words) -> Table:
    places = [(step, position) for step in findings.sweep for position in range(len(step.sizes))]
    columns = (
        words.column("k", "plain", [step.k for step, _ in places]),
        words.column("segment", "plain", [position + 1 for _, position in places]),
        words.column("size", "integer", [step.sizes[position] for step, position in places]),
        words.column("share", "percent", [step.shares[position] for step, position in places]),
        words.column("jaccard", "decimal", [s.jaccard[position] if s.jaccard else None for s, position in places]),
    )
    return Table("sweep_segments", words("sizes"), columns, page_rows=0)


def _tiny(findings: Findings, words: Words) -> Table:
    rows = [(step, number, row) for step in findings.sweep for number, ids in step.tiny.items() for row in ids]
    columns = (
        words.column("k", "plain", [step.k for step, _, _ in rows]),
        words.column("segment", "plain", [number for _, number, _ in rows]),
        words.column("size", "integer", [step.sizes[number - 1] for step, number, _ in rows]),
        words.column("id", "text", [row for _, _, row in rows]),
    )
    return Table("tiny_segments", words("tiny"), columns, words("tiny_note"), _MOST_TINY_ROWS, folded=True)
