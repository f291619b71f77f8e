"""Validation: how a model will do on subjects that it was not fitted on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from analysis.kinds.figures.model import calibration_plot
from analysis.kinds.kind import AnalysisKind
from analysis.kinds.logistic import EXAMPLE_MODEL
from analysis.kinds.shared import references, wording
from analysis.kinds.shared.accounting import Design, gap_cautions, group_sizes, participants_table
from analysis.kinds.shared.blocks import Block, Caution, Headline, Methods, Table
from analysis.kinds.shared.dataset import Dataset
from analysis.kinds.shared.model import OPTIMISM_INTERVALS, Specification, build_pipeline, predictors, specify
from analysis.kinds.shared.parameters import (
    ModelParameters,
    Selection,
    describe_selection,
    matching_on,
    option,
    resamples_option,
)
from analysis.kinds.shared.population import Analysed, Participants, Population
from analysis.stats.estimate import Estimate, Flags
from analysis.stats.performance import CalibrationGroup, Performance, calibration_groups, performance_of
from analysis.stats.resampling import Context, hold_out
from analysis.stats.validation import by_bootstrap, by_cross_validation, by_holding_out
from jobs.refusal import Refusal

METHOD_NAMES = {
    "bootstrap": "Bootstrap optimism",
    "cross_validation": "Repeated cross-validation",
    "split": "Split sample",
    "external": "Train on one cohort, test on another",
}
FEW_TEST_EVENTS = 100
three_places, two_places = wording.decimals(3), wording.decimals(2)


class ValidationParameters(ModelParameters):
    selecting_fields: ClassVar[tuple[str, ...]] = ("outcome", "subset", "train", "test")

    method: Literal["bootstrap", "cross_validation", "split", "external"] = option(
        "Method", "The bootstrap makes the most of a single cohort.", default="bootstrap", labels=METHOD_NAMES
    )
    test: Selection = option("Test on", default={}, control="selection", when={"method": "external"})
    train: Selection = option(
        "Train on",
        "By default, everyone who is not tested on.",
        default={},
        control="selection",
        advanced=True,
        when={"method": "external"},
    )
    folds: int = option("Folds", default=10, ge=2, le=100, when={"method": "cross_validation"})
    repeats: int = option("Repeats", default=10, ge=1, le=1000, when={"method": "cross_validation"})
    test_share: float = option("Share to test on", default=0.3, ge=0.05, le=0.95, when={"method": "split"})
    resamples: int = resamples_option(1000, when={"method": "bootstrap"})

    @model_validator(mode="before")
    @classmethod
    def _naming_a_cohort_implies_the_method(cls, given: Any) -> Any:
        if isinstance(given, dict) and (given.get("train") or given.get("test")):
            return {"method": "external", **given}
        return given

    def resolve(self, find: Callable[[str, str], str], all_markers: list[str]) -> Self:
        if self.method == "external" and not self.test:
            raise Refusal("Say which samples to test on, such as a second cohort.", field="test")
        if self.method != "external" and (self.train or self.test):
            raise Refusal("Samples to train and test on are named only with the method “external”.", field="method")
        return super().resolve(find, all_markers)

    def parts(self, dataset: Dataset) -> tuple[Flags, Flags]:
        """The samples to train on, and to test on."""
        tested = dataset.matching(self.test, field="test")
        return dataset.matching(self.train, field="train") if self.train else ~tested, tested

    def selected(self, dataset: Dataset) -> Flags:
        subset = super().selected(dataset)
        if self.method != "external":
            return subset
        trained, tested = (part & subset for part in self.parts(dataset))
        if shared := len(np.intersect1d(dataset.subjects[trained], dataset.subjects[tested])):
            raise Refusal(
                f"{wording.count(shared, 'subject')} would be both trained on and tested on, which flatters a model. "
                "Choose two groups that share nobody.",
                field="test",
            )
        return subset & (trained | tested)

    def admitted(self, dataset: Dataset, columns: set[str]) -> Flags | None:
        trained, tested = (matching_on(columns, dataset, part) for part in (self.train, self.test))
        return super().admitted(dataset, columns) if trained is None or tested is None else trained | tested

    def describe(self) -> str:
        how = f"tested where {describe_selection(self.test)}" if self.test else METHOD_NAMES[self.method].lower()
        return f"{super().describe()}, {how}"


@dataclass(frozen=True)
class ValidationResult:
    design: Design
    participants: Participants
    specification: Specification
    method: str
    n_train: int
    n_train_positive: int
    n_test: int  # with resampling, every sample is both trained and tested on
    n_test_positive: int
    test_is_consecutive: bool
    coefficients: dict[str, float]
    apparent_auc: Estimate
    apparent_brier: Estimate
    validated: Performance
    calibration_groups: list[CalibrationGroup]
    refits: int
    separated_refits: int


def compute_validation(population: Population, parameters: ValidationParameters, context: Context) -> ValidationResult:
    columns = predictors(population, parameters)
    analysed = population.complete(columns)
    is_case, subjects, confidence = analysed.is_case, analysed.subjects, parameters.confidence
    pipeline = build_pipeline(columns, analysed, parameters)
    trained, tested = _parts(population, analysed, parameters, context)
    fitted = pipeline.fit(context, trained)
    if parameters.method == "bootstrap":
        validated = by_bootstrap(
            pipeline, fitted, resamples=parameters.resamples, confidence=confidence, context=context
        )
    elif parameters.method == "cross_validation":
        validated = by_cross_validation(
            pipeline, folds=parameters.folds, repeats=parameters.repeats, confidence=confidence, context=context
        )
    else:
        validated = by_holding_out(pipeline, fitted, tested, confidence)
    apparent = performance_of(pipeline.scores(fitted)[trained], is_case[trained], subjects[trained], confidence)
    return ValidationResult(
        design=Design.of(population, columns),
        participants=analysed.participants,
        specification=specify(pipeline, columns, analysed, trained),
        method=parameters.method,
        n_train=int(trained.sum()),
        n_train_positive=int(is_case[trained].sum()),
        n_test=int(tested.sum()),
        n_test_positive=int(is_case[tested].sum()),
        test_is_consecutive=bool(population.dataset.consecutive[analysed.rows][tested].all()),
        coefficients=dict(zip(pipeline.names, (pipeline.to_own_units @ fitted).tolist(), strict=True)),
        apparent_auc=apparent.auc,
        apparent_brier=apparent.brier,
        validated=validated.performance,
        calibration_groups=calibration_groups(validated.scores, is_case[tested], subjects[tested], confidence),
        refits=validated.refits,
        separated_refits=validated.separated_refits,
    )


def _parts(
    population: Population, analysed: Analysed, parameters: ValidationParameters, context: Context
) -> tuple[Flags, Flags]:
    if parameters.method == "external":
        tested = parameters.parts(population.dataset)[1][analysed.rows]
    elif parameters.method == "split":
        tested = hold_out(analysed.subjects, analysed.is_case, parameters.test_share, context.generator(0))
    else:
        everyone = np.ones(len(analysed.is_case), dtype=bool)
        return everyone, everyone
    return ~tested, tested


def present_validation(result: ValidationResult, parameters: ValidationParameters) -> list[Block]:
    dots = {"bootstrap": "apparent predictions", "cross_validation": "out-of-fold predictions"}
    line = {"bootstrap": "after correcting for optimism", "cross_validation": "averaged over the repeats"}
    return [
        _headline(result, parameters),
        *_cautions(result),
        calibration_plot(
            result.calibration_groups,
            result.validated,
            dots=dots.get(result.method, "test samples"),
            line=line.get(result.method, "in the test samples"),
        ),
        _performance_table(result, parameters.confidence),
        Table(
            caption="The model that was validated",
            columns=["Term", "Coefficient"],
            rows=[[term, f"{value:.6g}".replace("-", "−")] for term, value in result.coefficients.items()],
            note=f"Fitted on {result.n_train:,} samples, of which {result.n_train_positive:,} were cases.",
        ),
        participants_table({"the model": result.participants}),
        _methods(result, parameters),
    ]


def _headline(result: ValidationResult, parameters: ValidationParameters) -> Headline:
    tested = f"{result.n_test:,} samples ({wording.count(result.n_test_positive, 'case')})"
    setting = {
        "bootstrap": f"Corrected for optimism by the bootstrap in {group_sizes(result.participants)}",
        "cross_validation": f"Cross-validated in {group_sizes(result.participants)}",
        "split": f"Tested on {tested} set aside at random",
        "external": f"Tested on {tested} where {describe_selection(parameters.test)}",
    }[result.method]
    validated = result.validated
    auc = wording.with_interval(validated.auc, three_places, parameters.confidence)
    calibration = ""
    if validated.calibration_slope and not wording.includes_chance(validated.auc):
        calibration = f", and a calibration slope of {two_places(validated.calibration_slope.estimate)}"
    verdict = wording.auc_verdict(validated.auc)
    return Headline(f"{setting}, the model had an AUC of {auc}, which is {verdict}{calibration}.")


def _cautions(result: ValidationResult) -> list[Caution]:
    texts = []
    if wording.includes_chance(result.validated.auc):
        texts.append(
            "The interval of the AUC includes 0.5, so the model may be no better than chance. Its calibration slope "
            "is then unstable and says little."
            + " The bootstrap flatters such a model; cross-validation does not."
            * (result.method == "bootstrap")
        )
    if result.validated.auc.lower is None:
        texts.append(
            "The AUC has no interval, because the scores of cases and controls do not overlap or do not vary. That "
            "is no sign of certainty: a larger sample may well differ."
        )
    ratio = result.validated.observed_over_expected
    if ratio and ratio.lower and ratio.upper and not ratio.lower <= 1 <= ratio.upper:
        texts.append(
            f"The model {'over' if ratio.estimate < 1 else 'under'}estimates the probability of being a case in the "
            f"test samples: observed over expected is {two_places(ratio.estimate)}. Cases are "
            f"{wording.percent(result.n_train_positive / result.n_train)} of the training samples and "
            f"{wording.percent(result.n_test_positive / result.n_test)} of the test samples."
        )
    if not result.test_is_consecutive:
        texts.append(
            "These samples are not from a cohort declared consecutive, so calibration and the Brier score reflect how "
            "cases and controls were sampled, and not the risk of patients."
        )
    fewest = min(result.n_test_positive, result.n_test - result.n_test_positive)
    if not result.refits and fewest < FEW_TEST_EVENTS:
        texts.append(
            f"The smaller test group has {wording.count(fewest, 'sample')}. Calibration is imprecise with fewer than "
            f"about {FEW_TEST_EVENTS}."
        )
    if result.separated_refits > result.refits / 100:
        texts.append(
            f"In {result.separated_refits:,} of {result.refits:,} refits the predictors separated cases from controls. "
            "The model is too large for these data, and its validation is unstable."
        )
    return [
        *map(Caution, texts),
        *result.specification.cautions(),
        *result.design.cautions(),
        *gap_cautions({"the model": result.participants}),
    ]


def _performance_table(result: ValidationResult, confidence: float) -> Table:
    validated = result.validated
    measures = [
        ("AUC", "1", three_places(result.apparent_auc.estimate), validated.auc),
        ("Brier score", "0", three_places(result.apparent_brier.estimate), validated.brier),
        ("Calibration slope", "1", "1.000", validated.calibration_slope),
        ("Calibration intercept, with that slope", "0", "0.000", validated.calibration_intercept),
    ]
    if not result.refits:
        if validated.auc.lower is not None:
            measures.insert(1, ("AUC, with the symmetric interval", *measures[0][1:3], validated.auc_symmetric))
        measures += [
            ("Calibration in the large (slope held at 1)", "0", "0.000", validated.calibration_in_the_large),
            ("Observed over expected", "1", "1.000", validated.observed_over_expected),
        ]
    return Table(
        caption="Discrimination and calibration",
        columns=["Measure", "Validated", wording.level(confidence), "Apparent", "Ideal"],
        rows=[
            [name, *wording.cells(value, three_places), apparent, ideal] for name, ideal, apparent, value in measures
        ],
        note="Apparent figures come from the samples that the model was fitted on, and are optimistic. A slope under 1 "
        "means that predictions are too extreme.",
    )


def _methods(result: ValidationResult, parameters: ValidationParameters) -> Methods:
    frozen = (
        "and applied unchanged to the test samples. The AUC has DeLong's interval on the logit scale, and the "
        "calibration measures have Wald intervals."
    )
    procedure = {
        "bootstrap": f"It was refitted in each of {result.refits:,} unstratified bootstrap resamples of subjects. "
        "Optimism, the mean of a refit's performance in its resample less that in the original data, was subtracted "
        "from the apparent performance. " + OPTIMISM_INTERVALS,
        "cross_validation": f"It was refitted in {wording.count(parameters.repeats, 'repeat')} of "
        f"{parameters.folds}-fold cross-validation, with folds of whole subjects stratified by outcome. The AUC is the "
        "mean over folds; other measures are from each repeat's pooled predictions, averaged. Variances that "
        "take those predictions as fixed were enlarged for overlapping training sets, after Nadeau and Bengio.",
        "split": f"A random {wording.share(parameters.test_share)} of the case and of the control subjects was set "
        f"aside; the model was fitted on the rest {frozen}",
        "external": "It was fitted on the samples "
        + (f"where {describe_selection(parameters.train)}" if parameters.train else "that were not tested on")
        + f" {frozen}",
    }[result.method]
    calibration = (
        "The calibration intercept and slope are from one logistic regression of the outcome on the model's log odds. "
        f"Intervals are at the {wording.share(parameters.confidence)} level"
        + (
            ", and allow for several samples from a subject."
            if result.participants.n_subjects < result.participants.n
            else "."
        )
    )
    text = " ".join([result.design.methods(), result.specification.methods(), procedure, calibration])
    cited = {"bootstrap": [references.HARRELL], "cross_validation": [references.DELONG, references.NADEAU_BENGIO]}
    return Methods(text, [*cited.get(result.method, [references.DELONG]), references.COX])


VALIDATION = AnalysisKind(
    key="validation",
    version=1,
    title="Validation",
    question="Will a model still work on subjects that it has not seen?",
    parameters=ValidationParameters,
    compute=compute_validation,
    present=present_validation,
    example=EXAMPLE_MODEL,
)
