"""Logistic regression: what each predictor adds, and how well they do together."""

from dataclasses import dataclass
from math import floor, log10

import numpy as np
from scipy.special import expit, logit

from analysis.kinds.figures.model import SCurve, forest_plot, s_curve_figure
from analysis.kinds.kind import AnalysisKind
from analysis.kinds.shared import references, wording
from analysis.kinds.shared.accounting import Design, gap_cautions, group_sizes, participants_table, repeat_cautions
from analysis.kinds.shared.accuracy_tables import accuracy_table, confusion_table
from analysis.kinds.shared.blocks import Block, Caution, Headline, Methods, Table
from analysis.kinds.shared.dataset import Column
from analysis.kinds.shared.model import OPTIMISM_INTERVALS, Specification, build_pipeline, predictors, specify
from analysis.kinds.shared.parameters import ModelParameters, option, prevalence_option, resamples_option
from analysis.kinds.shared.population import Participants, Population
from analysis.stats.accuracy import Accuracy, accuracy_of
from analysis.stats.estimate import Estimate, Floats, ratio_from_log
from analysis.stats.logistic import ChiSquare, Coefficient, HosmerLemeshow, hosmer_lemeshow, infer
from analysis.stats.performance import performance_of, score_groups
from analysis.stats.pipeline import Pipeline
from analysis.stats.resampling import Context
from analysis.stats.validation import by_bootstrap

PER_TRANSFORM = {"log2": "per doubling", "log10": "per tenfold rise", "ln": "per 2.72-fold rise"}
three_places = wording.decimals(3)


class LogisticParameters(ModelParameters):
    threshold: float = option(
        "Classification threshold", "A probability at or above it is positive.", default=0.5, gt=0, lt=1
    )
    prevalence: float | None = prevalence_option()
    hosmer_lemeshow_groups: int = option("Hosmer-Lemeshow groups", default=10, ge=3, le=100, advanced=True)
    resamples: int = resamples_option(500)


@dataclass(frozen=True)
class Effect:
    """An odds ratio for a step that a reader can picture."""

    column: str
    step: str
    odds_ratio: Estimate | None


@dataclass(frozen=True)
class LogisticResult:
    design: Design
    participants: Participants
    specification: Specification
    coefficients: list[Coefficient]
    effects: list[Effect]  # one for each coefficient but the intercept
    log_likelihood: float
    cluster_robust: bool  # subjects repeat, so the tests below are Wald's and not likelihood ratios
    omnibus_test: ChiSquare
    term_tests: dict[str, ChiSquare]
    hosmer_lemeshow: HosmerLemeshow | None
    apparent_auc: Estimate
    apparent_brier: Estimate
    corrected_auc: Estimate
    intercept_at_prevalence: float | None
    classification: Accuracy
    s_curve: SCurve


def compute_logistic(population: Population, parameters: LogisticParameters, context: Context) -> LogisticResult:
    columns = predictors(population, parameters)
    analysed = population.complete(columns)
    is_case, subjects, confidence = analysed.is_case, analysed.subjects, parameters.confidence
    pipeline = build_pipeline(columns, analysed, parameters)
    fitted = pipeline.fit(context)
    inference = infer(pipeline, fitted, confidence, context)
    scores = pipeline.scores(fitted)
    apparent = performance_of(scores, is_case, subjects, confidence)
    prevalence = parameters.prevalence
    shift = 0.0 if prevalence is None else float(logit(prevalence) - logit(is_case.mean()))
    validated = by_bootstrap(
        pipeline, fitted, resamples=parameters.resamples, confidence=confidence, context=context, calibrate=False
    )
    # Rounded, so that a group whose fitted probability is exactly the threshold does not fall short by an ulp.
    called = np.round(scores + shift - logit(parameters.threshold), 9) >= 0
    return LogisticResult(
        design=Design.of(population, columns),
        participants=analysed.participants,
        specification=specify(pipeline, columns, analysed),
        coefficients=inference.coefficients,
        effects=_effects(pipeline, columns, inference.coefficients, confidence),
        log_likelihood=inference.log_likelihood,
        cluster_robust=inference.cluster_robust,
        omnibus_test=inference.omnibus_test,
        term_tests=inference.term_tests,
        hosmer_lemeshow=None
        if inference.cluster_robust
        else hosmer_lemeshow(expit(scores), is_case, parameters.hosmer_lemeshow_groups),
        apparent_auc=apparent.auc,
        apparent_brier=apparent.brier,
        corrected_auc=validated.performance.auc,
        intercept_at_prevalence=None if prevalence is None else inference.coefficients[0].estimate + shift,
        classification=accuracy_of(called, is_case, subjects, prevalence=prevalence, confidence=confidence),
        s_curve=_s_curve(pipeline, columns[0], inference.coefficients, scores, shift),
    )


def _effects(
    pipeline: Pipeline, columns: list[Column], coefficients: list[Coefficient], confidence: float
) -> list[Effect]:
    effects = []
    for term, column in zip(pipeline.terms, columns, strict=True):
        for index, position in enumerate(pipeline.positions[term.column]):
            size, spread = 1.0, float(pipeline.spread[position])
            if term.reference is not None:
                step = f"{term.levels[index]} against {term.reference}"
            elif term.transform:
                step = PER_TRANSFORM[term.transform]
            else:
                # Per unit, an odds ratio would read 1.00 for a marker in the thousands, or overflow for a tiny one.
                size = 1.0 if 0.5 <= spread < 100 else float(f"1e{floor(log10(2 * spread))}")
                step = f"per {size:,g} {column.unit or ('unit' if size == 1 else 'units')}"
            coefficient = coefficients[position]
            odds_ratio = ratio_from_log(coefficient.estimate * size, coefficient.se * size, confidence)
            effects.append(Effect(term.column, step, odds_ratio))
    return effects


def _s_curve(
    pipeline: Pipeline, first: Column, coefficients: list[Coefficient], scores: Floats, shift: float
) -> SCurve:
    """Against the predictor itself where there is only one, and otherwise against the model's score."""
    term = pipeline.terms[0]
    if len(coefficients) == 2 and term.reference is None:
        title = term.name if term.transform else wording.with_unit(term.name, first.unit)
        positions, intercept, slope = pipeline.encoded[:, 1], coefficients[0].estimate + shift, coefficients[1].estimate
        lowest, highest = positions.min(), positions.max()
    else:
        title, positions, intercept, slope = "Model score (log odds)", scores + shift, 0.0, 1.0
        lowest, highest = -6.0, 6.0
    group = score_groups(scores, 10)
    centres = np.array([np.median(positions[group == index]) for index in range(group.max() + 1)])
    shares = np.bincount(group, pipeline.is_case) / np.bincount(group)
    grid = np.linspace(min(lowest, centres.min()), max(highest, centres.max()), 200)
    probabilities = expit(intercept + slope * grid)
    return SCurve(title, grid.tolist(), probabilities.tolist(), centres.tolist(), expit(logit(shares) + shift).tolist())


def present_logistic(result: LogisticResult, parameters: LogisticParameters) -> list[Block]:
    participants, confidence, prevalence = result.participants, parameters.confidence, parameters.prevalence
    assumption = f"where {wording.percent(participants.n_positive / participants.n)} are cases, as in this sample"
    if prevalence is not None:
        assumption = f"at a prevalence of {wording.share(prevalence)}"
    rule = f"a probability ≥ {wording.exact(parameters.threshold)}"
    drawn = {f"{effect.column}, {effect.step}": effect.odds_ratio for effect in result.effects if effect.odds_ratio}
    return [
        _headline(result, confidence),
        *_cautions(result, parameters),
        *([forest_plot(drawn, confidence)] if drawn else []),
        _odds_ratio_table(result, confidence),
        _coefficient_table(result, confidence),
        _test_table(result),
        s_curve_figure(result.s_curve, assumption),
        confusion_table(
            result.classification.table, f"Classification of these samples at {rule}, taking probabilities {assumption}"
        ),
        accuracy_table(
            result.classification,
            f"Apparent performance at {rule}",
            confidence=confidence,
            stated_prevalence=prevalence is not None,
            consecutive=participants.consecutive,
        ),
        participants_table({"the model": participants}),
        _methods(result, parameters),
    ]


def _headline(result: LogisticResult, confidence: float) -> Headline:
    names = wording.listing([term.column for term in result.specification.terms], 6)
    return Headline(
        f"A model of {names} told {result.design.cases} from {result.design.controls} with an AUC of "
        f"{wording.with_interval(result.corrected_auc, three_places, confidence)} after correcting for overfitting "
        f"(apparent {three_places(result.apparent_auc.estimate)}), in {group_sizes(result.participants)}."
    )


def _cautions(result: LogisticResult, parameters: LogisticParameters) -> list[Caution]:
    cautions = [
        *result.specification.cautions(),
        *repeat_cautions(result.participants),
        *result.design.cautions(),
        *gap_cautions({"the model": result.participants}),
    ]
    if result.hosmer_lemeshow and result.hosmer_lemeshow.p_value < 0.05:
        cautions.append(
            Caution(
                "The Hosmer-Lemeshow test finds that fitted and observed shares of cases disagree. A predictor may "
                "need another transform, or a few samples may be far from what the model expects."
            )
        )
    if parameters.prevalence is None and not result.participants.consecutive:
        cautions.append(
            Caution(
                "The intercept, the fitted probabilities and the classification reflect how many cases were sampled, "
                "so they are not a patient's risk. State a prevalence to shift them; odds ratios and AUC stay the same."
            )
        )
    return cautions


def _odds_ratio_table(result: LogisticResult, confidence: float) -> Table:
    return Table(
        caption="Odds ratios",
        columns=["Predictor", "Step", "Odds ratio", wording.level(confidence), "p"],
        rows=[
            [
                effect.column,
                effect.step,
                *wording.cells(effect.odds_ratio, wording.significant),
                wording.p_value(item.wald_p),
            ]
            for effect, item in zip(result.effects, result.coefficients[1:], strict=True)
        ],
        text_columns=2,
        note="An odds ratio multiplies the odds of being a case, not the risk.",
    )


def _coefficient_table(result: LogisticResult, confidence: float) -> Table:
    shifted = result.intercept_at_prevalence
    return Table(
        caption="Coefficients and Wald tests",
        columns=["Term", "Coefficient", wording.level(confidence), "Standard error", "Wald χ²", "p"],
        rows=[
            [
                item.term,
                *wording.cells(Estimate(item.estimate, item.lower, item.upper), wording.significant),
                wording.significant(item.se),
                wording.decimals(2)(item.wald_z**2),
                wording.p_value(item.wald_p),
            ]
            for item in result.coefficients
        ],
        note="" if shifted is None else f"At the stated prevalence the intercept is {three_places(shifted)}.",
    )


def _test_table(result: LogisticResult) -> Table:
    tests = [("All predictors (omnibus test)", result.omnibus_test), *result.term_tests.items()]
    if result.hosmer_lemeshow:
        tests.append(("Goodness of fit (Hosmer-Lemeshow)", result.hosmer_lemeshow))
        note = "For Hosmer-Lemeshow, a small p means a poor fit."
    elif result.cluster_robust:
        note = "Likelihood-ratio and Hosmer-Lemeshow tests need one sample a subject, so they are not given."
    else:
        note = "The fitted probabilities form too few groups for a Hosmer-Lemeshow test."
    return Table(
        caption=f"{'Robust Wald' if result.cluster_robust else 'Likelihood-ratio'} tests of the model and each term",
        columns=["Test", "χ²", "df", "p"],
        rows=[
            [name, wording.decimals(2)(test.statistic), str(test.df), wording.p_value(test.p_value)]
            for name, test in tests
        ],
        note=f"A term's test asks what it adds to the others. {note}",
    )


def _methods(result: LogisticResult, parameters: LogisticParameters) -> Methods:
    tests = "The model and each term were tested by likelihood ratio, a term's columns being dropped together."
    if result.cluster_robust:
        tests = "Subjects gave several samples, so standard errors are cluster-robust and all tests are Wald tests."
    fit = result.hosmer_lemeshow
    sentences = [
        result.design.methods(),
        result.specification.methods(),
        f"Odds ratios have {wording.share(parameters.confidence)} Wald intervals. {tests}",
        f"The Hosmer-Lemeshow test used {len(fit.group_sizes)} groups between quantiles of the fitted probability."
        if fit
        else "",
        f"The AUC was corrected for optimism with {parameters.resamples:,} bootstrap resamples of subjects. "
        + OPTIMISM_INTERVALS,
        ""
        if parameters.prevalence is None
        else f"The intercept was shifted to a prevalence of {wording.share(parameters.prevalence)} for probabilities.",
    ]
    return Methods(" ".join(filter(None, sentences)), [*[references.HOSMER_LEMESHOW] * bool(fit), references.HARRELL])


EXAMPLE_MODEL = {
    "outcome": "diagnosis",
    "positive": "malignant",
    "markers": ["mean_area", "mean_texture", "mean_smoothness"],
    "transforms": {"mean_area": "log2"},
}

LOGISTIC = AnalysisKind(
    key="logistic",
    version=1,
    title="Logistic regression",
    question="What do several markers say together, and what does each one add?",
    parameters=LogisticParameters,
    compute=compute_logistic,
    present=present_logistic,
    example=EXAMPLE_MODEL,
)
