"""Corrections, exclusions and changed descriptions. Each is a new record with a reason."""

import math
from copy import copy
from typing import Any

from django.db import transaction

from accounts.models import User
from audit import trail
from audit.storage import Attested, attest
from jobs.refusal import Refusal
from studies.models import Amendment, Cohort, Marker, Reading, Sample, Study, Subject, Variable
from studies.permissions import Permission, require_permission
from studies.readers.cells import GAPS, level_key, parse_number, parse_result
from studies.readers.limits import MAX_TEXT_LENGTH
from studies.readers.table import BelongsTo, VariableType
from studies.records import level_counts
from studies.services.studies import apply_changes, describe_fields
from studies.values import StudyValues, result_text

NO_VALUE = "no value"


@transaction.atomic
def correct_result(
    *, actor: User, sample: Sample, marker: Marker, reading_id: int | None = None, value: str, reason: str
) -> Amendment:
    _begin(actor, sample.study, reason)
    reading, before, _ = _current_result(sample, marker, reading_id)
    try:
        number, qualifier = parse_result(value)
    except ValueError as error:
        raise Refusal(f"{error} Give a number with a decimal point, or a result such as <0.5.", field="value") from None
    if "," in value:
        raise Refusal(f"“{value}” could be read in two ways. Use a decimal point and no separators.", field="value")
    return _correct(
        Amendment(
            sample=sample,
            reading=reading,
            marker=marker,
            value=None if math.isnan(number) else number + 0.0,
            qualifier=qualifier,
        ),
        actor=actor,
        study=sample.study,
        what=f"{marker} of sample {sample}",
        before=before,
        after=result_text(number, qualifier),
        reason=reason,
    )


@transaction.atomic
def correct_clinical_value(
    *, actor: User, sample: Sample, variable: Variable, value: str, new_level: bool = False, reason: str
) -> Amendment:
    _begin(actor, sample.study, reason)
    if variable.role == Variable.Role.COHORT:
        raise Refusal("A subject cannot move to another cohort. Exclude the subject instead.", field="column")
    text = "" if value.strip().casefold() in GAPS else value.strip()
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(f"A value may have at most {MAX_TEXT_LENGTH:,} characters.", field="value")
    values = StudyValues(sample.study, samples=[sample])
    if text and variable.holds_amounts and not _is_plain_number(text):
        raise Refusal(f"{variable} holds numbers, and “{text}” is not one with a decimal point.", field="value")
    before = values.clinical([variable])[variable.pk][values.position(sample.pk)] or ""
    if level_key(before, variable.ignore_case) == level_key(text, variable.ignore_case):
        text = before
    elif text and not new_level and has_fixed_levels(variable):
        levels = level_counts(sample.study, [variable])[variable]
        if level_key(text, variable.ignore_case) not in {level_key(level, variable.ignore_case) for level in levels}:
            message = f"{variable} has no level “{text}”, only {', '.join(list(levels)[:20])}."
            raise Refusal(f"{message} If it is no typing error, say that it is a new level.", field="value")
    of_subject = variable.belongs_to == BelongsTo.SUBJECT and sample.subject is not None
    return _correct(
        Amendment(
            subject=sample.subject if of_subject else None,
            sample=None if of_subject else sample,
            variable=variable,
            text=text,
        ),
        actor=actor,
        study=sample.study,
        what=f"{variable} of subject {sample.subject}" if of_subject else f"{variable} of sample {sample}",
        before=before,
        after=text,
        reason=reason,
    )


@transaction.atomic
def set_excluded(
    *,
    actor: User,
    target: Subject | Sample,
    marker: Marker | None = None,
    reading_id: int | None = None,
    excluded: bool,
    reason: str,
) -> Amendment:
    """A subject, a sample, or with `marker` one result of a sample."""
    study = target.study
    _begin(actor, study, reason)
    kind = Amendment.Kind.EXCLUSION if excluded else Amendment.Kind.REINSTATEMENT
    amendment = Amendment(kind=kind, **{"subject" if isinstance(target, Subject) else "sample": target})
    what = f"{target._meta.model_name} {target}"
    if marker is None:
        already = is_excluded(target)
    elif isinstance(target, Sample):
        amendment.reading, _, already = _current_result(target, marker, reading_id)
        amendment.marker, what = marker, f"{marker} of {what}"
    else:
        raise Refusal("A single result is excluded by its sample, not its subject.", field="sample")
    if already == excluded:
        raise Refusal(f"Nothing changes: {what} is {'already' if excluded else 'not'} excluded.")
    amendment.summary = f"{'Excluded' if excluded else 'Reinstated'} {what}"
    return _store(amendment, actor, study, reason)


@transaction.atomic
def redefine(*, actor: User, record: Marker | Variable | Cohort, reason: str, **changes: Any) -> None:
    """Change how a marker, variable or cohort is described. Results that relied on the old description go stale."""
    study, noun = record.study, str(record._meta.model_name)
    _begin(actor, study, reason)
    before, after = apply_changes(record, changes)
    if not after:
        raise Refusal("Nothing was changed.")
    if isinstance(record, Variable):
        _check_values_still_fit(record, before)
    summary = f"Changed the {describe_fields(after)} of {noun} {record}"
    if after.keys() & set(record.analysed_fields):
        amendment = Amendment(kind=Amendment.Kind.REDEFINITION, summary=summary, **{noun: record})
        _store(amendment, actor, study, reason, before=before, after=after, also=record)
    else:
        trail.record(
            study.chain,
            actor=actor,
            action="data.redefinition",
            summary=summary,
            before=before,
            after=after,
            reason=reason.strip(),
            records=attest(record),
        )


def has_fixed_levels(variable: Variable) -> bool:
    """Where a mistyped level would quietly take a sample out of both groups."""
    return variable.role == Variable.Role.OUTCOME or variable.type == VariableType.BINARY


def is_excluded(target: Subject | Sample) -> bool:
    """By an exclusion of its own. A sample can also be out because its subject is."""
    kinds = (Amendment.Kind.EXCLUSION, Amendment.Kind.REINSTATEMENT)
    own = target.study.amendments.filter(kind__in=kinds, marker=None, **{str(target._meta.model_name): target})
    return own.order_by("pk").values_list("kind", flat=True).last() == Amendment.Kind.EXCLUSION


def _begin(actor: User, study: Study, reason: str) -> None:
    trail.lock(study.chain)
    require_permission(actor, Permission.AMEND, study)
    if not reason.strip():
        raise Refusal("Give a reason. It goes into the audit trail.", field="reason")


def _check_values_still_fit(variable: Variable, before: dict[str, Any]) -> None:
    if before.get("belongs_to") == BelongsTo.SUBJECT:
        raise Refusal("A subject's value cannot be shared out among their samples again.", field="belongs_to")
    values, earlier = StudyValues(variable.study), copy(variable)
    earlier.belongs_to = before.get("belongs_to", variable.belongs_to)
    were, are = (values.clinical([item])[variable.pk] for item in (earlier, variable))
    for was, now in zip(were, are, strict=True):
        if was and level_key(was, variable.ignore_case) != level_key(now or "", variable.ignore_case):
            message = f"One subject's samples have both “{was}” and “{now or NO_VALUE}”, so {variable} is not theirs."
            raise Refusal(message, field="belongs_to")
        if now and variable.holds_amounts and not _is_plain_number(now):
            raise Refusal(f"{variable} cannot be {variable.type}: it holds “{now}”.", field="type")


def _is_plain_number(text: str) -> bool:
    try:
        return parse_number(text) == float(text)
    except ValueError:
        return False


def _current_result(sample: Sample, marker: Marker, reading_id: int | None) -> tuple[Reading, str, bool]:
    """The reading meant, its result as text, and whether that is excluded."""
    readings = list(sample.readings.filter(run__measurements__marker=marker).select_related("run").order_by("pk"))
    meant = [reading for reading in readings if reading_id in (None, reading.pk)]
    if not readings:
        raise Refusal(f"No run measured {marker} in sample {sample}. Import a file with that result.", field="column")
    if len(meant) != 1:
        choices = ", ".join(f"{reading.pk} ({reading})" for reading in readings[:20])
        raise Refusal(f"Say which reading of {marker} in sample {sample} is meant: {choices}.", field="reading")
    [(_, results)] = StudyValues(sample.study, samples=[sample]).results([marker.pk])
    at = int((results.readings == meant[0].pk).argmax())
    return meant[0], result_text(results.values[at], results.qualifiers[at]), bool(results.excluded[at])


def _correct(
    amendment: Amendment, *, actor: User, study: Study, what: str, before: str, after: str, reason: str
) -> Amendment:
    if before == after:
        raise Refusal(f"Nothing changes: {what} is already {before or 'empty'}.", field="value")
    before, after = before or NO_VALUE, after or NO_VALUE
    amendment.kind, amendment.summary = Amendment.Kind.CORRECTION, f"Corrected {what} from {before} to {after}"
    return _store(amendment, actor, study, reason, before={"value": before}, after={"value": after})


def _store(
    amendment: Amendment,
    actor: User,
    study: Study,
    reason: str,
    *,
    before: dict[str, Any] | None = None,
    after: dict[str, Any] | None = None,
    also: Attested | None = None,
) -> Amendment:
    amendment.study, amendment.author, amendment.reason = study, actor, reason.strip()
    amendment.save()
    trail.record(
        study.chain,
        actor=actor,
        action=f"data.{amendment.kind}",
        summary=amendment.summary,
        before=before,
        after=after,
        reason=amendment.reason,
        records=attest(amendment, *filter(None, [also])),
    )
    return amendment
