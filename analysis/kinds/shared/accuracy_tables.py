"""The tables for a test that calls each sample positive or negative."""

from collections.abc import Callable

from analysis.kinds.shared import wording
from analysis.kinds.shared.blocks import Table
from analysis.stats.accuracy import Accuracy, ConfusionMatrix
from analysis.stats.estimate import Estimate

Measure = tuple[str, Estimate | None, Callable[[float], str]]


def confusion_table(table: ConfusionMatrix, caption: str) -> Table:
    rows = (("Positive", table.tp, table.fp), ("Negative", table.fn, table.tn))
    totals = ("Total", table.tp + table.fn, table.fp + table.tn)
    return Table(
        caption=caption,
        columns=["Call", "Cases", "Controls", "Total"],
        rows=[
            [call, f"{cases:,}", f"{controls:,}", f"{cases + controls:,}"] for call, cases, controls in (*rows, totals)
        ],
    )


def accuracy_table(
    accuracy: Accuracy, caption: str, *, confidence: float, stated_prevalence: bool, consecutive: bool
) -> Table:
    prevalence = (wording.share if stated_prevalence else wording.percent)(accuracy.prevalence)
    assumed = f"at a prevalence of {prevalence}" if stated_prevalence or consecutive else f"if {prevalence} are cases"
    measures: list[Measure] = [
        ("Sensitivity", accuracy.sensitivity, wording.percent),
        ("Specificity", accuracy.specificity, wording.percent),
        ("False positive rate", accuracy.false_positive_rate, wording.percent),
        ("False negative rate", accuracy.false_negative_rate, wording.percent),
        ("Accuracy in this sample", accuracy.accuracy, wording.percent),
        (f"Positive predictive value, {assumed}", accuracy.ppv, wording.percent),
        (f"Negative predictive value, {assumed}", accuracy.npv, wording.percent),
        ("Positive likelihood ratio", accuracy.lr_positive, wording.significant),
        ("Negative likelihood ratio", accuracy.lr_negative, wording.significant),
        ("Diagnostic odds ratio", accuracy.diagnostic_odds_ratio, wording.significant),
    ]
    notes = []
    if not stated_prevalence and not consecutive:
        notes.append(
            "The predictive values assume this sample's share of cases, which in a case-control study is not a "
            "prevalence. State a prevalence to get values that apply to patients."
        )
    if any(estimate is None for _, estimate, _ in measures):
        notes.append("A measure is not estimable where the table has an empty cell in its denominator.")
    return Table(
        caption=caption,
        columns=["Measure", "Estimate", wording.level(confidence)],
        rows=[[name, *wording.cells(estimate, show)] for name, estimate, show in measures],
        note=" ".join(notes),
    )
